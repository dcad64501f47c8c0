#pragma once

#include <memory>

#include "core/simulation.h"
#include "equations/case.h"

namespace whorl::equations {

/// Of a case that extends nothing.
std::unique_ptr<Simulation> make_standalone(Case of_case, device::Device& device,
                                            const grid::Partition& partition);

}  // namespace whorl::equations
