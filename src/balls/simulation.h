#pragma once

#include <memory>

#include "balls/setup.h"
#include "core/simulation.h"
#include "device/device.h"

namespace whorl::balls {

/// A step is a frame.
std::unique_ptr<Simulation> make_simulation(const Setup& setup, device::Device& device);

}  // namespace whorl::balls
