#pragma once

#include <initializer_list>
#include <string_view>

#include "device/buffer.h"
#include "device/device.h"

namespace whorl::device {

/// Throws Error `no_memory`, with the bytes needed and available, unless allocations of these
/// sizes fit. The sizes are doubles because an absurd grid overflows an integer.
void require_room(const Device& device, std::initializer_list<double> bytes, std::string_view what);

/// Likewise, of the memory of this process.
void require_host_room(double bytes, std::string_view what);

/// Lets a buffer whose need creeps up hold `size` values. If it has to grow, its values are lost.
template <class T>
void make_room(Device& device, Buffer<T>& buffer, std::size_t size, std::string_view what) {
    if (buffer.size() >= size) return;
    buffer = Buffer<T>(device, 0);
    size += size / 16;
    require_room(device, {static_cast<double>(size) * sizeof(T)}, what);
    buffer = Buffer<T>(device, size);
}

/// Bytes read and written per second by a copy too large for any cache.
double measure_bandwidth(Device& device);

}  // namespace whorl::device
