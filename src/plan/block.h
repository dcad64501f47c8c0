#pragma once

#include <string>

#include "run/kinds.h"

namespace whorl::plan {

struct BlockTime {
    double seconds = 0;  ///< of a step
    std::string device;
};

/// Runs a job without an end for a second or a few steps, whichever is longer, and leaves no file.
BlockTime time_steps(const runner::Job& job, const RunOptions& options);

}  // namespace whorl::plan
