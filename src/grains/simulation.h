#pragma once

#include <memory>

#include "core/simulation.h"
#include "device/device.h"
#include "grains/script.h"

namespace whorl::grains {

std::unique_ptr<Simulation> make_simulation(const Script& script, device::Device& device);

}  // namespace whorl::grains
