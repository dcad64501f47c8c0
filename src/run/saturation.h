#pragma once

#include <string_view>
#include <vector>

#include "core/simulation.h"
#include "run/sweep_runs.h"

namespace whorl::runner {

inline const std::string load_key = "injection_rate";
inline const std::string latency_column = "packet_latency";

/// The flits that all classes offer, for each node and cycle. 0 unless the traffic has a rate.
double offered_load(const SweepRow& row);

/// Where a network's latency passes three times that at a low load, or its run ends without an
/// answer.
struct Saturation {
    double low_load_latency = 0;  ///< NaN if no load was low enough
    double flits_per_rate = 0;    ///< the offered load for an `injection_rate` of 1
    // As values of `injection_rate`.
    double below = 0;  ///< the highest found below saturation
    double above = 0;  ///< the lowest found above it, or else the highest there is
    /// Of the run at `above`; empty if none was above, and `stopped` if the search was.
    std::string status{};

    [[nodiscard]] bool is_found() const { return status == "ok" || status == unstable_status; }
};

/// Whether one value of `injection_rate` sets the load. A list in the input wins over it.
bool load_follows_rate(SweepRuns& runs, const Settings& settings);

/// For each of the settings, to 2%.
std::vector<Saturation> find_saturation(SweepRuns& runs, const std::vector<Settings>& curves);

/// Values of `injection_rate` that trace the curve up to there.
std::vector<std::string> rates_up_to(const Saturation& saturation);

}  // namespace whorl::runner
