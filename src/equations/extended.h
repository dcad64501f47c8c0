// A case that extends MHD.
#pragma once

#include <memory>

#include "core/simulation.h"
#include "equations/case.h"

namespace whorl::equations {

/// With as much of the extension as needs no device.
mhd::Conf extended_conf(const Case& of_case);

std::unique_ptr<Simulation> make_extended(Case of_case, device::Device& device,
                                          const grid::Partition& partition);

}  // namespace whorl::equations
