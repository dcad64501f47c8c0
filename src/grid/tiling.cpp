#include "grid/tiling.h"

#include <algorithm>
#include <cstdint>
#include <limits>

namespace whorl::grid {

Rect overlap_of(Rect a, Rect b) { return rect_of(common_part(patch_of(a), patch_of(b))); }

Rect rect_of(const Patch& patch) {
    const auto narrow = [](std::int64_t place) { return static_cast<int>(place); };
    return {narrow(patch.low[0]), narrow(patch.low[1]), narrow(patch.high[0]),
            narrow(patch.high[1])};
}

Tiling cut(Rect area, int width, int height) {
    const int across = parts(width_of(area), width);
    return {area, width, height, across, across * parts(height_of(area), height)};
}

int even_share(int length, int longest, int step) {
    if (length == 0) return step;
    return parts(parts(length, parts(length, longest)), step) * step;
}

int band_length(int length, int warm_up, int strips, int resident_groups, int fewest_waves) {
    int best = length;
    auto soonest = std::numeric_limits<std::int64_t>::max();
    for (int waves = fewest_waves; waves <= 8; ++waves) {
        const int band = parts(length, std::max(1, waves * resident_groups / strips));
        const std::int64_t end =
            std::int64_t{parts(strips * parts(length, band), resident_groups)} * (band + warm_up);
        if (end < soonest) {
            soonest = end;
            best = band;
        }
    }
    return best;
}

Tiling share_out(Rect area, const device::Properties& device, int group_size) {
    const bool cpu = device.backend == device::Backend::cpu;
    // Long rows suit a CPU's prefetcher, and a small tile is not worth waking a thread for.
    const int width = cpu ? even_share(width_of(area), 4096, device.lanes) : group_size;
    const int lowest = cpu ? parts(4096, width) : 8;
    const int tiles_per_unit = cpu ? 8 : 16;
    const int bands = std::max(1, device.units * tiles_per_unit / parts(width_of(area), width));
    return cut(area, width, std::max(lowest, parts(height_of(area), bands)));
}

}  // namespace whorl::grid
