#include "device/capacity.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <numeric>

#include "core/error.h"
#include "device/buffer.h"
#include "device/host.h"
#include "device/kernel.h"

namespace whorl::kernels {
extern const device::Module device_copy;
}

namespace whorl::device {
namespace {

std::string size_text(double bytes) {
    return fmt::format("{:.0f} bytes ({:.4g} GB)", bytes, bytes / 1e9);
}

void require_bytes(double needed, double available, std::string_view what, std::string_view where) {
    if (needed <= available) return;
    throw Error("no_memory", fmt::format("{} needs {}; {} are available on {}", what,
                                         size_text(needed), size_text(available), where));
}

/// The bytes of one array: so many that no cache helps and a launch's own cost does not show.
std::size_t copy_bytes(const Device& device) {
    const Properties& properties = device.properties();
    const std::size_t available = device.available_bytes();
    // A large device has several last caches and may tell of only one, so its units count too.
    constexpr std::size_t per_unit = std::size_t{8} << 20;
    const std::size_t by_units = std::min(per_unit * properties.units, available / 128);
    const std::size_t ample = std::max(4 * properties.cache_bytes, by_units);
    return std::min({ample, available / 4, properties.largest_allocation});
}

}  // namespace

void require_room(const Device& device, std::initializer_list<double> bytes,
                  std::string_view what) {
    const Properties& properties = device.properties();
    const double needed = std::accumulate(bytes.begin(), bytes.end(), 0.0);
    require_bytes(needed, device.available_bytes(), what, properties.description);
    const auto largest = static_cast<double>(properties.largest_allocation);
    for (const double piece : bytes) {
        if (piece <= largest) continue;
        throw Error("no_memory",
                    fmt::format("{} needs {} in one piece; at most {} are available on {}", what,
                                size_text(piece), size_text(largest), properties.description));
    }
}

void require_host_room(double bytes, std::string_view what) {
    // Asking takes longer than a small job does.
    constexpr double always_there = 16 << 20;
    if (bytes > always_there) require_bytes(bytes, host::available_bytes(), what, "this machine");
}

double measure_bandwidth(Device& device) {
    constexpr int trials = 5;
    const Properties& properties = device.properties();
    const int group_size = std::min(256, properties.largest_group);
    // A GPU wants many short groups, a CPU long runs for its prefetchers.
    const int per_group = properties.backend == Backend::cpu ? 32768 : 4 * group_size;
    const std::size_t group_bytes = per_group * sizeof(double);
    const int groups = static_cast<int>(std::max<std::size_t>(copy_bytes(device) / group_bytes, 1));

    const auto program = device.build(kernels::device_copy, {group_size, 1, {}});
    const Kernel<int, double, double*> fill(*program, "fill_values");
    const Kernel<int, const double*, double*> copy(*program, "copy_values");
    Buffer<double> from(device, static_cast<std::size_t>(groups) * per_group);
    Buffer<double> to(device, from.size());
    // Pages that were never written are all one page of zeros, which stays in the cache.
    fill(groups, per_group, 1.0, from);
    fill(groups, per_group, 2.0, to);

    double best = std::numeric_limits<double>::infinity();
    for (int trial = 0; trial < trials; ++trial) {
        best = std::min(best, device.time([&] { copy(groups, per_group, from, to); }));
    }
    return 2.0 * static_cast<double>(groups * group_bytes) / best;
}

}  // namespace whorl::device
