#pragma once

#include <cstdint>

#include "core/input.h"
#include "core/simulation.h"
#include "core/stopwatch.h"
#include "tune/automatic.h"
#include "whorl/run.h"

namespace whorl::runner {

/// The steps to ask for next, after asking for `asked` gave `taken` in `seconds`. A batch should be
/// long beside the wait for the device that ends it, and short beside a user's patience.
std::int64_t next_batch(std::int64_t asked, std::int64_t taken, double seconds);

/// Takes a simulation that has just been made through its whole life, by the contract of `run`.
/// Leaves `device` and `json` of the result empty. `elapsed` counts from the start of the run.
RunResult drive(Simulation& simulation, const Input& input, const RunOptions& options,
                const Stopwatch& elapsed, tune::Autotuner* tuner = nullptr,
                Ranks& ranks = Ranks::alone());

}  // namespace whorl::runner
