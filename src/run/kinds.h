#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "core/input.h"
#include "core/simulation.h"
#include "device/choice.h"
#include "grid/routine.h"
#include "tune/tunable.h"
#include "whorl/run.h"

namespace whorl::runner {

/// An input that its solver has read and found right, and that now needs a device.
struct Job {
    std::string_view kind{};
    double core_seconds = 0;                ///< about how long one core would take
    std::optional<int> most_cpu_threads{};  ///< only of a job that has no use for a GPU
    bool is_divisible = false;              ///< among ranks
    std::optional<grid::Domain> domain{};   ///< of a grid; particles find their own cuts
    std::function<std::unique_ptr<Simulation>(device::Device&, const grid::Partition&)>
        make_simulation;
    std::function<std::optional<tune::Tunable>(device::Device&)> tunable;

    // Only of a grid.
    std::optional<grid::Routine> routine{};
    std::function<Job(const Patch::Corner& cells)>
        resized{};  ///< it has no end, and makes no dumps
};

/// Hands the input to the solver that `options` name, or else to the one that recognises it.
Job read_job(const Input& input, const RunOptions& options);
/// Of that solver.
std::string_view kind_name(const Input& input, const RunOptions& options);

std::unique_ptr<device::Device> open_device(const Job& job, device::Request request,
                                            const Warn& warn);

}  // namespace whorl::runner
