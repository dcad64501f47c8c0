// `whorl plan`: how a grid solver's input would run on many ranks of a described machine.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/json.h"
#include "whorl/run.h"

namespace whorl::plan {

struct PlanOptions {
    RunOptions run;  ///< for the input, the device, `out`, `saves` and the callbacks
    std::vector<int> ranks;
    std::vector<std::string> network;        ///< its file, and then more files or KEY=VALUE
    bool is_weak = false;                    ///< the input's grid is each rank's block
    std::string decomposition;               ///< in place of the best
    std::optional<double> cell_nanoseconds;  ///< in place of a measurement
    int flits = 1000;
    std::function<void(std::string_view activity)> progress = [](std::string_view) {};
};

/// What `--json` prints. It writes the plot, and throws Error.
Json plan(const PlanOptions& options);

}  // namespace whorl::plan
