#pragma once

#include <memory>

#include "core/simulation.h"
#include "device/device.h"
#include "grains/script.h"
#include "grid/decomposition.h"

namespace whorl::grains {

std::unique_ptr<Simulation> make_simulation(const Script& script, device::Device& device,
                                            const grid::Partition& partition);

/// The cuts follow the particles.
inline std::optional<grid::Domain> domain_of(const Script& /*script*/) { return std::nullopt; }

}  // namespace whorl::grains
