#pragma once

#include <cstdint>
#include <memory>

#include "analysis/request.h"
#include "core/simulation.h"
#include "device/device.h"
#include "grid/decomposition.h"

namespace whorl::analysis {

/// The same simulation, which looks at its state every so many steps, or with 0 only at its end.
/// Throws InputError if the request does not suit it.
std::unique_ptr<Simulation> observed(std::unique_ptr<Simulation> simulation, Request request,
                                     std::int64_t every, device::Device& device,
                                     const grid::Partition& partition);

}  // namespace whorl::analysis
