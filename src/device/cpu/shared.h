#pragma once

#include <cstddef>

#include "device/device.h"

namespace whorl::device::cpu {

// As `Device` has them.
SharedMemory allocate_shared_pages(std::size_t bytes);
SharedMemory open_shared_pages(const Ticket& ticket);

}  // namespace whorl::device::cpu
