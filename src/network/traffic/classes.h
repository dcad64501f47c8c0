#pragma once

#include <array>
#include <string>
#include <vector>

#include "network/traffic/patterns.h"

namespace whorl::network {

/// When a node makes a packet: in each cycle with the same odds, or only while it is switched on.
struct Process {
    double rate = 0;  ///< that it gives
    Odds of_packet;
    Odds of_turning_on;
    Odds of_turning_off;
    std::vector<std::uint8_t> is_on_at_first;  ///< by node; empty if always on

    [[nodiscard]] bool has_bursts() const { return !is_on_at_first.empty(); }
};

struct TrafficClass {
    std::string pattern_name;
    Pattern pattern;
    double rate = 0;  ///< packets for each node and cycle
    Process process;
    Lottery sizes{1};  ///< with requests, only the mean of a request and its reply together
    int priority = 0;
    bool is_measured = true;

    bool has_requests = false;
    Odds of_write;
    std::array<int, kind_names.size()> size_of_kind{};
    std::array<int, kind_names.size()> subnet_of_kind{};

    [[nodiscard]] double offered_flits() const { return process.rate * sizes.mean(); }
};

KindsInUse read_kinds_in_use(const Config& config);

std::vector<TrafficClass> read_classes(const Config& config, Model& model);

}  // namespace whorl::network
