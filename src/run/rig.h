#pragma once

#include <memory>
#include <string>

#include "run/kinds.h"
#include "tune/automatic.h"

namespace whorl::runner {

/// A job on its device, before it is started. The options must outlive it.
struct Rig {
    Rig(const Job& job, const RunOptions& options, const grid::Partition& partition);

    /// With what the run loop leaves empty.
    [[nodiscard]] RunResult completed(RunResult result, bool with_json = true) const;

    std::string kind;
    std::shared_ptr<device::Device> device;
    std::unique_ptr<Simulation> simulation;
    std::unique_ptr<tune::Machine> machine;
    std::unique_ptr<tune::Autotuner> tuner;  ///< null if the solver has nothing to tune
};

}  // namespace whorl::runner
