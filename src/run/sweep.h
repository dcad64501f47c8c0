#pragma once

#include <functional>
#include <string>

#include "whorl/run.h"

namespace whorl::runner {

struct SweepOptions {
    /// An override may be a range, `A:B:STEP` or `A:B:xFACTOR`, or a list, `a,b,c`. `threads` is
    /// the number of runs at once, and `saves` names the table and the plot. `warn` and `stop` are
    /// called from any thread, but `warn` by one at a time.
    RunOptions run;
    int seeds = 0;       ///< 0 for the default
    std::string column;  ///< to plot; if empty, the solver's usual one
    /// Called after each run, like `warn`, with the number of those that have ended.
    std::function<void(std::size_t)> progress = [](std::size_t) {};
};

struct SweepReport {
    std::string status;
    std::string error;  ///< empty if every run gave an answer
    std::string text;
    std::string json;
    std::string columns{};  ///< the table as a JSON object of lists
};

/// Throws InputError, before anything is written, if any of the runs could not start.
SweepReport sweep(const SweepOptions& options);

}  // namespace whorl::runner
