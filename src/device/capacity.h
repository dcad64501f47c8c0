#pragma once

#include <initializer_list>
#include <string_view>

#include "device/device.h"

namespace whorl::device {

/// Throws Error `no_memory`, with the bytes needed and available, unless allocations of these
/// sizes fit. The sizes are doubles because an absurd grid overflows an integer.
void require_room(const Device& device, std::initializer_list<double> bytes, std::string_view what);

/// Likewise, of the memory of this process.
void require_host_room(double bytes, std::string_view what);

/// Bytes read and written per second by a copy too large for any cache.
double measure_bandwidth(Device& device);

}  // namespace whorl::device
