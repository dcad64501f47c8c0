#pragma once

#include <cstddef>
#include <memory>

#include "device/cuda/driver.h"
#include "device/device.h"

namespace whorl::device::cuda {

std::unique_ptr<Memory> allocate_memory(std::size_t bytes, const Queue& queue);
std::unique_ptr<Memory> allocate_pinned(std::size_t bytes, const Queue& queue);

}  // namespace whorl::device::cuda
