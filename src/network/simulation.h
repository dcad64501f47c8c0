#pragma once

#include <memory>
#include <string_view>

#include "core/error.h"
#include "core/input.h"
#include "core/simulation.h"
#include "device/device.h"

namespace whorl::network {

struct Study;

/// Whether some line sets a key of BookSim's.
bool looks_like_config(std::string_view text);

/// An input that has been read and found right. It makes one simulation.
struct Prepared {
    std::shared_ptr<const Study> study;
    int most_threads = 1;  ///< that would have work
};

Prepared prepare(const Input& input, const Warn& warn);

/// Only the number of the device's threads is used.
std::unique_ptr<Simulation> make_simulation(const Prepared& prepared, device::Device& device);

}  // namespace whorl::network
