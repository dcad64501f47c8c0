#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "core/ranks.h"
#include "device/buffer.h"

namespace whorl::grid {

/// For the few values on which several ranks agree in every step. Kernels reach them in the host's
/// memory, which spares a copy and the wait for it.
template <class T>
device::Buffer<T> tray(device::Device& device, const Ranks& ranks, std::size_t size) {
    if (ranks.is_alone()) return {device, size};
    device::Buffer<T> values(
        device.allocate_mail(std::max<std::size_t>(size, 1) * sizeof(T), false), size);
    values.write(std::vector<T>(size));
    return values;
}

}  // namespace whorl::grid
