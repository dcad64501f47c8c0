#include "stencil/shape.h"

#include <algorithm>
#include <array>
#include <span>

#include "core/configuration.h"
#include "grid/decomposition.h"
#include "grid/tiling.h"

namespace whorl::stencil {
namespace {

using grid::parts;

int reach_of(const Load& load) { return load.order / 2; }
bool has_rows(const Load& load) { return load.layout.points[1] > 1; }
int row_reach_of(const Load& load) { return has_rows(load) ? reach_of(load) : 0; }

/// A column of MHD takes 255 registers, or 128 in single precision.
int heavy_items_per_unit(Precision precision) {
    return precision == Precision::float32 ? 512 : 256;
}

std::size_t copied_bytes(const Load& load, const Shape& shape) {
    if (shape.strategy == Strategy::cached) return 0;
    const int copies = BASIC_COPIES + (shape.strategy == Strategy::shared ? reach_of(load) : 0);
    return grid::bytes_of(load.precision) * copies * load.layout.slots *
           (shape.width + 2 * ROW_MARGIN) * (shape.height + 2 * row_reach_of(load));
}

/// Measured on an H200, the best first.
constexpr std::array full_shapes{
    Shape{.width = 16, .height = 8, .kept = 3, .strategy = Strategy::shared},
    Shape{.width = 32, .height = 8, .kept = 3, .strategy = Strategy::shared},
    Shape{.width = 16, .height = 8, .kept = 3, .strategy = Strategy::staged},
    Shape{.width = 16, .height = 6, .kept = 3, .strategy = Strategy::staged},
    Shape{.width = 32, .height = 4, .kept = 3, .strategy = Strategy::cached}};
constexpr std::array single_shapes{
    Shape{.width = 32, .height = 8, .kept = 3, .strategy = Strategy::shared},
    Shape{.width = 32, .height = 6, .kept = 4, .strategy = Strategy::staged},
    Shape{.width = 32, .height = 4, .kept = 3, .strategy = Strategy::staged},
    Shape{.width = 32, .height = 4, .kept = 3, .strategy = Strategy::cached}};

constexpr std::array light_shapes{
    Shape{.width = 128, .height = 4, .kept = 3, .strategy = Strategy::shared},
    Shape{.width = 32, .height = 16, .kept = 3, .strategy = Strategy::shared},
    Shape{.width = 32, .height = 8, .kept = 3, .strategy = Strategy::shared},
    Shape{.width = 32, .height = 8, .kept = 3, .strategy = Strategy::staged},
    Shape{.width = 32, .height = 8, .strategy = Strategy::cached}};
constexpr std::array flat_shapes{
    Shape{.width = 256, .height = 1, .kept = 4, .strategy = Strategy::shared},
    Shape{.width = 64, .height = 1, .kept = 4, .strategy = Strategy::shared},
    Shape{.width = 128, .height = 1, .strategy = Strategy::cached}};

std::span<const Shape> usual_shapes(const Load& load) {
    if (!has_rows(load)) return flat_shapes;
    if (is_light(load)) {
        // The first has too much halo for a longer reach, and too much overhang for short rows.
        const bool suits_wide_tiles = reach_of(load) == 1 && load.layout.points[0] >= 256;
        return std::span(light_shapes).subspan(suits_wide_tiles ? 0 : 1);
    }
    if (load.precision == Precision::float32) return single_shapes;
    return full_shapes;
}

Shape completed(Shape shape, const Shape& usual, const Load& load) {
    fill_in(shape.width, usual.width);
    fill_in(shape.height, usual.height);
    fill_in(shape.layers, 1);
    // The tables' values are for the sixth order.
    fill_in(shape.kept, usual.kept == 0 ? load.order : usual.kept - 3 + reach_of(load));
    fill_in(shape.groups_per_unit, std::max(1, items_per_unit(load) / group_size_of(shape)));
    if (shape.strategy == Strategy::usual) shape.strategy = usual.strategy;
    return shape;
}

/// Long rows are what the memory serves best. MHD's eight planes fit a cache of 2 MB, and a light
/// model's take half of 1 MB.
Shape cpu_shape(const Load& load, Shape wanted) {
    const auto number = static_cast<int>(grid::bytes_of(load.precision));
    fill_in(wanted.width, (is_light(load) || !has_rows(load) ? 8192 : 2048) / number);
    const int row_bytes =
        std::min(wanted.width, load.layout.points[0]) * number * load.layout.slots;
    const int fitting = (512 << 10) / (row_bytes * (load.order + 3)) - 2 * reach_of(load);
    fill_in(wanted.height, is_light(load) ? std::clamp(fitting, 4, 32) : 4);
    return wanted;
}

Bricks cut_box(Brick box, const device::Properties& device, const Load& load, const Shape& shape,
               int resident_groups) {
    const bool cpu = device.backend == device::Backend::cpu;
    const int nx = box.x1 - box.x0;
    const int ny = box.y1 - box.y0;
    const int nz = box.z1 - box.z0;
    const int width =
        cpu ? grid::even_share(nx, shape.width, RUN_VECTORS * device.lanes) : shape.width;
    const int height = cpu ? grid::even_share(ny, shape.height) : shape.height;
    if (shape.depth > 0)
        return grid::cut(box, width, height, shape.depth * std::max(1, shape.layers));
    const int fewest_waves = device.shares_tasks() ? 4 : 1;
    const int columns = parts(nx, width) * parts(ny, height);
    const int depth = grid::band_length(nz, reach_of(load), columns, resident_groups, fewest_waves);
    if (!cpu) return grid::cut(box, width, height, depth);
    // A core's next brick then finds their common halo in the last cache. But a light model's must
    // last longer than it takes to wake a thread.
    const int worthwhile = is_light(load) ? parts(1 << 15, width * height * load.layout.slots) : 1;
    return grid::cut(box, width, height,
                     std::max(std::min(depth, grid::even_share(nz, 32)), worthwhile));
}

}  // namespace

int group_size_of(const Shape& shape) { return shape.width * shape.height * shape.layers; }

bool is_light(const Load& load) {
    return items_per_unit(load) > heavy_items_per_unit(load.precision);
}

int items_per_unit(const Load& load) {
    constexpr int unit_registers = 65536;
    constexpr int for_addresses = 20;
    constexpr int unit = 512;
    const int fewest = heavy_items_per_unit(load.precision);
    if (!load.live_values) return fewest;
    const int registers =
        for_addresses + *load.live_values * (load.precision == Precision::float32 ? 1 : 2);
    return std::clamp(unit_registers / registers / unit * unit, fewest, 4 * unit);
}

Shape shape_for(const device::Properties& device, const Load& load, Shape wanted) {
    if (device.backend == device::Backend::cpu) return cpu_shape(load, wanted);
    Shape shape;
    for (const Shape& usual : usual_shapes(load)) {
        shape = completed(wanted, usual, load);
        if (fits(device, load, shape)) break;
    }
    return shape;
}

bool fits(const device::Properties& device, const Load& load, const Shape& shape) {
    const int items = group_size_of(shape);
    // Only CUDA lets one group have all of a multiprocessor's memory, and so tells its size.
    const int sharers = device.backend == device::Backend::cuda ? shape.groups_per_unit : 1;
    const std::size_t bytes = copied_bytes(load, shape) + items * sizeof(double);
    return items <= device.largest_group && shape.height <= (has_rows(load) ? OVERHANG_ROWS : 1) &&
           (shape.layers == 1 || shape.strategy == Strategy::cached) &&
           sharers * bytes <= device.large_group_memory;
}

device::BuildOptions options_for(const Load& load, const Shape& shape) {
    device::BuildOptions options{.group_size = group_size_of(shape),
                                 .groups_per_unit = shape.groups_per_unit,
                                 .defines = {{"TILE_WIDTH", shape.width},
                                             {"TILE_HEIGHT", shape.height},
                                             {"TILE_LAYERS", shape.layers},
                                             {"STRATEGY", static_cast<int>(shape.strategy)},
                                             {"KEPT_VALUES", shape.kept},
                                             {"SLOT_COUNT", load.layout.slots},
                                             {"GHOST_LAYERS", load.layout.ghosts[0]},
                                             {"LOOKAHEAD", is_light(load) ? 2 : 0}},
                                 .large_array_bytes = copied_bytes(load, shape)};
    // Small grids share one compilation.
    if (load.layout.points[0] >= 64) options.defines["ROW_PITCH"] = load.layout.pitch;
    return options;
}

std::vector<Bricks> bricks_for(const device::Properties& device, const Load& load,
                               const Shape& shape, int resident_groups) {
    const bool cpu = device.backend == device::Backend::cpu;
    const Patch whole{{}, {load.layout.points[0], load.layout.points[1], load.layout.points[2]}};
    // A rim of whole tiles wastes no lanes.
    const std::array<int, 3> units{cpu ? RUN_VECTORS * device.lanes : shape.width,
                                   cpu ? 4 : shape.height, 1};
    Patch inner = whole;
    for (int axis = 0; axis < 3; ++axis) {
        const std::int64_t unit = units[axis];
        if (load.late[axis][0])
            inner.low[axis] = parts(load.layout.ghosts[axis], units[axis]) * unit;
        if (load.late[axis][1])
            inner.high[axis] = (whole.high[axis] - load.layout.ghosts[axis]) / unit * unit;
    }
    std::vector<Bricks> all{Bricks{}};
    if (inner.size() > 0)
        all[0] = cut_box(grid::brick_at(inner), device, load, shape, resident_groups);
    for (const Patch& side : grid::rim_around(inner, whole))
        all.push_back(cut_box(grid::brick_at(side), device, load, shape, resident_groups));
    return all;
}

}  // namespace whorl::stencil
