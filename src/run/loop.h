#pragma once

#include <cstdint>
#include <memory>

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

/// The same life in instalments, for a run that keeps no checkpoints and no series of saves.
class Course {
public:
    virtual ~Course() = default;
    /// One batch of up to so many, or none if `stop` asks. After the last step it ends the run.
    virtual void advance(std::int64_t steps) = 0;
    /// Ends it where it is.
    virtual void quit() = 0;
    /// Its status is empty until the run has ended, and then nothing else may be called.
    [[nodiscard]] virtual const RunResult& result() const = 0;
};

/// All arguments must outlive it.
std::unique_ptr<Course> start_course(Simulation& simulation, const Input& input,
                                     const RunOptions& options, const Stopwatch& elapsed,
                                     tune::Autotuner* tuner);

}  // namespace whorl::runner
