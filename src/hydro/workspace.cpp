#include "hydro/workspace.h"

#include <fmt/format.h>

#include <algorithm>

#include "device/capacity.h"
#include "grid/tiling.h"
#include "hydro/kernels/shape.h"
#include "hydro/modules.h"

namespace whorl::hydro {
namespace {

int spare_planes(const Problem& problem) {
    return problem.traversal == Traversal::classic ? WORK_PLANES : STATE_PLANES;
}

device::Device& with_room_for(const Problem& problem, Rect stored, device::Device& device) {
    const int nx = grid::width_of(stored);
    const int ny = grid::height_of(stored);
    device::require_room(device,
                         {grid::Planes::bytes_for(nx, ny, STATE_PLANES),
                          grid::Planes::bytes_for(nx, ny, spare_planes(problem))},
                         fmt::format("a grid of {} x {} cells", nx, ny));
    return device;
}

/// With room for a halo and for what tiles read beyond it. The width keeps the block's first column
/// at the start of a cache line.
Rect stored_around(Rect cells, const Problem& problem) {
    constexpr int margin = 12;
    return {cells.x0 > 0 ? cells.x0 - margin : 0, cells.y0 > 0 ? cells.y0 - margin : 0,
            std::min(cells.x1 + margin, problem.nx), std::min(cells.y1 + margin, problem.ny)};
}

Grid grid_of(const Problem& problem, Rect stored) {
    const double dx = problem.dx();
    const double dy = problem.dy();
    const double sound_reach = SOUND_SAFETY * std::min(dx, dy);
    return {.nx = problem.nx,
            .ny = problem.ny,
            .pitch = grid::Planes::pitch_for(grid::width_of(stored)),
            .mirror_walls = problem.walls == Walls::mirror ? 1 : 0,
            .stored = stored,
            .xmin = problem.xmin,
            .ymin = problem.ymin,
            .dx = dx,
            .dy = dy,
            .per_dx = 1 / dx,
            .per_dy = 1 / dy,
            .half_per_dx = 0.5 / dx,
            .half_per_dy = 0.5 / dy,
            .per_dx_squared = 1 / (dx * dx),
            .per_dy_squared = 1 / (dy * dy),
            .sound_rate = 1 / (sound_reach * sound_reach)};
}

device::BuildOptions plain_options_for(const device::Properties& device) {
    device::BuildOptions options;
    options.group_size = std::min(256, device.largest_group);
    return options;
}

}  // namespace

grid::Routine routine_of(const Problem& problem) {
    return {{.points = {problem.nx, problem.ny, 1}, .depth = BLOCK_HALO, .own_above = {1, 1, 0}},
            {{STATE_PLANES * sizeof(double), problem.traversal == Traversal::fused}},
            1,
            grid::Planes::bytes_for(problem.nx, problem.ny, STATE_PLANES + spare_planes(problem))};
}

Workspace::Workspace(device::Device& on, const Problem& problem, const grid::Partition& partition)
    : cells(grid::rect_of(partition.block({problem.nx, problem.ny, 1}))),
      grid(grid_of(problem, stored_around(cells, problem))),
      device(with_room_for(problem, grid.stored, on)),
      state(on, grid::width_of(grid.stored), grid::height_of(grid.stored), STATE_PLANES),
      spare(on, grid::width_of(grid.stored), grid::height_of(grid.stored), spare_planes(problem)),
      halo(on, partition, routine_of(problem).halo,
           state.strides_from(in_planes(cells).x0, in_planes(cells).y0), STATE_PLANES,
           Precision::float64),
      clock(on, 1),
      profile(on),
      plain_options(plain_options_for(on.properties())),
      common(on.build(kernels::hydro_common, plain_options)) {}

Rect Workspace::in_planes(Rect area) const {
    return grid::rect_of(grid::patch_of(area).from({grid.stored.x0, grid.stored.y0, 0}));
}

Tiling Workspace::tiles(Rect area) const {
    return grid::share_out(area, device.properties(), plain_options.group_size);
}

double bytes_of(Rect area, int planes) {
    return static_cast<double>(grid::points_in(area)) * planes * sizeof(double);
}

}  // namespace whorl::hydro
