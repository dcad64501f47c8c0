// What Whorl says of a run beyond BookSim's report.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include <string>
#include <vector>

#include "core/links.h"
#include "network/experiment.h"
#include "network/reach.h"

namespace whorl::network {

/// Over the last `cycles` in which rates were counted.
LinkLoads link_loads(const Engine& engine, Cycle cycles);

class Findings {
public:
    /// All outlive it.
    Findings(const Study& study, const Reach& reach, const Engine& engine,
             const Experiment& experiment);

    /// Whole lines.
    [[nodiscard]] std::string text() const;
    [[nodiscard]] nlohmann::ordered_json json() const;

private:
    [[nodiscard]] std::string verdict() const;
    [[nodiscard]] std::string packet_lines() const;
    [[nodiscard]] std::string load_lines() const;
    [[nodiscard]] double in_all_classes(Measure measure) const;
    /// The accepted flits per node and cycle at which the busiest channel would be full.
    [[nodiscard]] double saturation_bound() const;
    [[nodiscard]] nlohmann::ordered_json json_of_classes() const;
    [[nodiscard]] nlohmann::ordered_json json_of_channels() const;
    [[nodiscard]] nlohmann::ordered_json json_of_packets() const;

    const Study& study_;
    const Reach& reach_;
    const Engine& engine_;
    const Experiment& experiment_;
    std::vector<Overall> results_;
    Accounts accounts_;
    std::optional<LinkLoads::Link> busiest_;
    double mean_load_ = 0;  ///< of the live channels between routers
};

}  // namespace whorl::network
