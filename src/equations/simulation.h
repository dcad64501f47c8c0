#pragma once

#include <memory>

#include "core/simulation.h"
#include "equations/case.h"
#include "tune/tunable.h"

namespace whorl::equations {

/// About how long one core would take over the whole run.
double core_seconds(const Case& of_case);

grid::Domain domain_of(const Case& of_case);
grid::Routine routine_of(const Case& of_case);
/// With more or fewer cells of the same size, and without an end.
Case resized(Case of_case, const Patch::Corner& cells);

std::unique_ptr<Simulation> make_simulation(Case of_case, device::Device& device,
                                            const grid::Partition& partition);

/// The Runge-Kutta stage.
tune::Tunable tunable(const Case& of_case, device::Device& device);

}  // namespace whorl::equations
