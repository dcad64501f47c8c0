#include "hydro/fused_tiles.h"

#include <algorithm>
#include <cstddef>

#include "core/configuration.h"
#include "grid/decomposition.h"
#include "grid/tiling.h"
#include "hydro/kernels/shape.h"

namespace whorl::hydro {
namespace {

using grid::parts;

/// Strips start on a cache line: a CPU's streamed stores need that, and a GPU's gain by it.
constexpr int column_step = 8;

/// Empty on a grid that is all frame.
Rect interior_of(Rect cells) {
    const int x0 = std::min<int>(MARCH_HALO, cells.x1);
    const int y0 = std::min<int>(MARCH_HALO, cells.y1);
    return {x0, y0, std::max(cells.x1 - MARCH_HALO, x0), std::max(cells.y1 - MARCH_HALO, y0)};
}

/// Its high nodes are those of the next cells.
Rect stepped_with(Rect block) { return {block.x0, block.y0, block.x1 + 1, block.y1 + 1}; }

/// The part of a block's `area` whose march reads none of the neighbours' points.
Rect clear_of_halo(Rect area, Rect block, Rect whole) {
    constexpr int reach = MARCH_HALO + 1;
    if (block.x0 > 0) area.x0 += column_step;
    if (block.y0 > 0) area.y0 += reach;
    if (block.x1 < whole.x1)
        area.x1 = area.x0 + (block.x1 - reach - area.x0) / column_step * column_step;
    if (block.y1 < whole.y1) area.y1 = block.y1 - reach;
    return area;
}

Tiling cut_for_march(Rect area, const TileShape& shape, const device::Properties& device,
                     int resident_groups) {
    if (grid::points_in(area) == 0) return grid::cut(area, 1, 1);
    const int width = grid::even_share(grid::width_of(area), shape.strip_width, column_step);
    if (shape.band_height > 0) return grid::cut(area, width, shape.band_height);
    const int strips = parts(grid::width_of(area), width);
    const int rows = grid::height_of(area);
    const int tall_tiles_per_core = strips * (rows / 200) / resident_groups;
    int fewest_waves = shape.band_waves;
    fill_in(fewest_waves, device.shares_tasks() ? std::clamp(tall_tiles_per_core, 1, 8) : 1);
    constexpr int warm_up = MARCH_HALO + OUTPUT_LAG + 1;
    return grid::cut(area, width,
                     grid::band_length(rows, warm_up, strips, resident_groups, fewest_waves));
}

}  // namespace

TileShape shape_for(const device::Properties& device, TileShape wanted) {
    if (device.backend == device::Backend::cpu) {
        wanted.box_length = CPU_BOX_LENGTH;
        fill_in(wanted.strip_width, WIDEST_STRIP);
        wanted.strip_width = std::min(wanted.strip_width, WIDEST_STRIP);
        return wanted;
    }
    const bool roomy = device.group_memory >= std::size_t{48} * 1024;
    fill_in(wanted.group_size,
            std::min(roomy ? MARCH_GROUP_SIZE : MARCH_GROUP_SIZE / 2, device.largest_group));
    fill_in(wanted.groups_per_unit, MARCH_GROUPS_PER_UNIT);
    fill_in(wanted.prefetch_rows, PREFETCH_ROWS);
    fill_in(wanted.box_length, roomy ? GPU_BOX_LENGTH : SMALL_GPU_BOX_LENGTH);
    const int widest = wanted.group_size - 2 * MARCH_HALO;
    fill_in(wanted.strip_width, widest);
    wanted.strip_width = std::min(wanted.strip_width, widest);
    return wanted;
}

device::BuildOptions march_options(const TileShape& shape) {
    return {.group_size = shape.group_size,
            .groups_per_unit = shape.groups_per_unit,
            .defines = {{"PREFETCH_ROWS", shape.prefetch_rows}}};
}

device::BuildOptions frame_options(const TileShape& shape, const device::Properties& device) {
    return {.group_size = std::min(BOX_WIDTH * shape.box_length, device.largest_group),
            .groups_per_unit = 3,
            .defines = {{"BOX_LENGTH", shape.box_length}}};
}

std::vector<Tiling> cut_interior(Rect block, Rect whole, bool overlap, const TileShape& shape,
                                 const device::Properties& device, int resident_groups) {
    const Rect area = grid::overlap_of(stepped_with(block), interior_of(whole));
    const Rect inner = overlap ? clear_of_halo(area, block, whole) : area;
    std::vector<Tiling> tilings{cut_for_march(inner, shape, device, resident_groups)};
    for (const Patch& side : grid::rim_around(grid::patch_of(inner), grid::patch_of(area)))
        tilings.push_back(cut_for_march(grid::rect_of(side), shape, device, resident_groups));
    return tilings;
}

Frame cut_frame(Rect block, Rect whole, const TileShape& shape) {
    const Rect inner = interior_of(whole);
    const int length = shape.box_length - 2 * FRAME_HALO - 1;
    const auto own = [&](Rect side) { return grid::overlap_of(side, stepped_with(block)); };
    return {.bottom = grid::cut(own({0, 0, whole.x1, inner.y0}), length, MARCH_HALO),
            .top = grid::cut(own({0, inner.y1, whole.x1, whole.y1}), length, MARCH_HALO),
            .left = grid::cut(own({0, inner.y0, inner.x0, inner.y1}), MARCH_HALO, length),
            .right = grid::cut(own({inner.x1, inner.y0, whole.x1, inner.y1}), MARCH_HALO, length)};
}

int count_of(const Frame& frame) {
    return frame.bottom.count + frame.top.count + frame.left.count + frame.right.count;
}

}  // namespace whorl::hydro
