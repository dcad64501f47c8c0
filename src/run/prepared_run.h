#pragma once

#include "core/input.h"
#include "core/stopwatch.h"
#include "run/placement.h"
#include "whorl/run.h"

namespace whorl::runner {

/// Those that mean the same for every input. Throws InputError.
void check_options(const RunOptions& options);

/// `whorl::run`, for an input that has been read. `elapsed` counts from the start of the run.
RunResult run_input(const Input& input, const RunOptions& options, const Stopwatch& elapsed,
                    const Launch& launch = {});

/// `whorl::run`, as one of several ranks. Only the first one's result tells of the run.
RunResult run_launched(const RunOptions& options, const Launch& launch);

}  // namespace whorl::runner
