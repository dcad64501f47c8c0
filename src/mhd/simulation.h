#pragma once

#include <memory>

#include "core/simulation.h"
#include "device/device.h"
#include "grid/routine.h"
#include "mhd/conf.h"

namespace whorl::mhd {

/// About how long one core would take over the whole run.
double core_seconds(const Conf& conf);

grid::Domain domain_of(const Conf& conf);
grid::Routine routine_of(const Conf& conf);
/// On another grid, without an end and without dumps.
Conf resized(Conf conf, const Patch::Corner& cells);

std::unique_ptr<Simulation> make_simulation(Conf conf, device::Device& device,
                                            const grid::Partition& partition);

}  // namespace whorl::mhd
