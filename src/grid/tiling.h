#pragma once

#include <cstddef>

#include "core/patch.h"
#include "device/device.h"
#include "grid/layout.h"

namespace whorl::grid {

/// How many parts of at most `size` it takes to make `whole`.
constexpr int parts(int whole, int size) { return (whole + size - 1) / size; }

constexpr int width_of(Rect area) { return area.x1 > area.x0 ? area.x1 - area.x0 : 0; }
constexpr int height_of(Rect area) { return area.y1 > area.y0 ? area.y1 - area.y0 : 0; }
constexpr std::size_t points_in(Rect area) {
    return static_cast<std::size_t>(width_of(area)) * height_of(area);
}

constexpr Rect widened(Rect area, int by) {
    return {area.x0 - by, area.y0 - by, area.x1 + by, area.y1 + by};
}
/// It may be empty.
Rect overlap_of(Rect a, Rect b);

Rect rect_of(const Patch& patch);
constexpr Patch patch_of(Rect area) { return {{area.x0, area.y0, 0}, {area.x1, area.y1, 1}}; }

/// An empty area has no tiles.
Tiling cut(Rect area, int width, int height);

/// The least multiple of `step` that covers `length` in as few pieces as `longest` would.
int even_share(int length, int longest, int step = 1);

/// For `strips` marches over `length` rows each: the length of the bands with which the last wave
/// of groups ends soonest. Each band first runs `warm_up` rows.
int band_length(int length, int warm_up, int strips, int resident_groups, int fewest_waves);

/// Tiles that keep a device busy with a kernel that treats each point alone.
Tiling share_out(Rect area, const device::Properties& device, int group_size);

}  // namespace whorl::grid
