#pragma once

#include <cstddef>
#include <memory>

#include "device/cuda/driver.h"
#include "device/device.h"

namespace whorl::device::cuda {

std::unique_ptr<Memory> allocate_memory(std::size_t bytes, const Queue& queue);
std::unique_ptr<Memory> allocate_pinned(std::size_t bytes, const Queue& queue);

// `allocate_shared` and `open_shared` of a Device.
SharedMemory export_memory(std::size_t bytes, const Queue& queue);
SharedMemory import_memory(const Ticket& ticket, const Queue& queue);

}  // namespace whorl::device::cuda
