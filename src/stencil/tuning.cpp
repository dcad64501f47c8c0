#include "stencil/tuning.h"

#include <fmt/format.h>

#include "grid/tiling.h"

namespace whorl::stencil {
namespace {

tune::Space cpu_space(const Shape& usual) {
    return {{{"tile_width", {64, 128, 256, 512}, usual.width, "RK_TILE_WIDTH"},
             {"tile_height", {2, 4, 6, 8, 12, 16, 24}, usual.height, "RK_TILE_HEIGHT"}}};
}

std::vector<tune::Constraint> gpu_constraints(const device::Properties& device, const Load& load) {
    const auto has_layers_only_if_cached = [](const Configuration& c) {
        return c.at("threads_z") == 1 || shape_of(c).strategy == Strategy::cached;
    };
    const auto group_fits = [device, load](const Configuration& c) {
        return fits(device, load, shape_of(c));
    };
    // Fewer leave a multiprocessor idle, and more leave each too few registers.
    const int most = items_per_unit(load.precision);
    const int fewest = most / 2;
    const auto unit_is_filled = [fewest, most](const Configuration& c) {
        const int threads = group_size_of(shape_of(c)) * c.at("min_blocks");
        return threads > fewest && threads <= most;
    };
    const auto march_fits = [planes = load.layout.points[2]](const Configuration& c) {
        return c.at("elements") * c.at("threads_z") <= planes;
    };
    return {
        {"threads_z must be 1 unless strategy is 1", has_layers_only_if_cached},
        {fmt::format("a block may have {} threads, and the blocks {} bytes of shared memory",
                     device.largest_group, device.large_group_memory),
         group_fits},
        {fmt::format("a block's threads x min_blocks must be over {} and at most {}", fewest, most),
         unit_is_filled},
        {"elements x threads_z must not exceed the grid's points along z", march_fits}};
}

tune::Space gpu_space(const device::Properties& device, const Load& load, const Shape& usual) {
    const auto elements_in_effect = [device, load](const Configuration& c) {
        const Shape shape = shape_of(c);
        const int resident_groups = device.units * shape.groups_per_unit;
        return grid::parts(bricks_for(device, load, shape, resident_groups).front().depth,
                           shape.layers);
    };
    return {{{"threads_x", {16, 32, 64}, usual.width, "RK_THREADS_X"},
             {"threads_y", {2, 4, 6, 8, 12, 16}, usual.height, "RK_THREADS_Y"},
             {"threads_z", {1, 2}, usual.layers, "RK_THREADS_Z"},
             {"min_blocks", {1, 2, 3, 4}, usual.groups_per_unit, "RK_LAUNCH_BOUND_MIN_BLOCKS"},
             {"strategy",
              {STRATEGY_CACHED, STRATEGY_STAGED, STRATEGY_SHARED},
              static_cast<int>(usual.strategy),
              "RK_STRATEGY"},
             {"kept_values", {3, 4}, usual.kept, "RK_KEPT_VALUES"},
             {"elements", {16, 64}, usual.depth, "RK_ELEMS_PER_THREAD", elements_in_effect}},
            gpu_constraints(device, load)};
}

}  // namespace

tune::Space space_on(const device::Properties& device, const Load& load) {
    const Shape usual = shape_for(device, load, {});
    if (device.backend == device::Backend::cpu) return cpu_space(usual);
    return gpu_space(device, load, usual);
}

Shape shape_of(const Configuration& c) {
    if (c.contains("tile_width"))
        return {.width = c.at("tile_width"), .height = c.at("tile_height")};
    return {.width = c.at("threads_x"),
            .height = c.at("threads_y"),
            .depth = c.at("elements"),
            .layers = c.at("threads_z"),
            .groups_per_unit = c.at("min_blocks"),
            .kept = c.at("kept_values"),
            .strategy = static_cast<Strategy>(c.at("strategy"))};
}

}  // namespace whorl::stencil
