#include "hydro/classic_step.h"

#include <array>
#include <string_view>

#include "grid/tiling.h"
#include "hydro/kernels/shape.h"
#include "hydro/modules.h"

namespace whorl::hydro {
namespace {

struct Stage {
    std::string_view kernel;
    int planes_read, planes_written;
};

constexpr std::array<Stage, STAGES> stages{{{"pdv_predict", 5, 2},
                                            {"acceleration", 4, 5},
                                            {"volume_fluxes", 2, 2},
                                            {"pdv_correct", 5, 4},
                                            {"first_cell_flux", 5, 2},
                                            {"first_cell_update", 5, 5},
                                            {"first_node_flux", 4, 3},
                                            {"first_node_update", 6, 3},
                                            {"second_cell_flux", 5, 2},
                                            {"second_cell_update", 4, 2},
                                            {"second_node_flux", 4, 3},
                                            {"second_node_update", 6, 2},
                                            {"pressure", 2, 1},
                                            {"viscosity", 3, 1}}};

/// The block with its halo, from the start of a cache line on, as far as it lies `within`.
Rect reach_of(const Workspace& space, Rect within) {
    return grid::overlap_of(grid::widened(space.cells, BLOCK_HALO + 1), within);
}

/// The remap needs fluxes from the first ghost node on; column -4 starts a cache line.
Rect stage_area(const Workspace& space) {
    return reach_of(space, {-4, -1, space.grid.nx + 1, space.grid.ny + 1});
}

}  // namespace

ClassicStep::ClassicStep(Workspace& space, int first_stage)
    : space_(space),
      first_stage_(first_stage),
      points_(space.tiles(stage_area(space))),
      cells_(space.tiles(space.cells)),
      peaks_(space.device, cells_.count),
      update_halo_(*space.common, "update_halo"),
      calc_dt_(*space.common, "calc_dt") {
    const auto classic = first_stage < IDEAL_GAS
                             ? space.device.build(kernels::hydro_classic, space.plain_options)
                             : nullptr;
    for (int stage = first_stage; stage < STAGES; ++stage) {
        stages_.emplace_back(stage < IDEAL_GAS ? *classic : *space.common, stages[stage].kernel);
    }
}

void ClassicStep::fill_ghosts(int stage, int first_axis) {
    const Grid& whole = space_.grid;
    const Rect area =
        reach_of(space_, {-GHOSTS, -GHOSTS, whole.nx + GHOSTS + 1, whole.ny + GHOSTS + 1});
    const int ghosts = 2 * (GHOSTS + 1) * (grid::width_of(area) + grid::height_of(area));
    const int per_group = space_.device.properties().backend == device::Backend::cpu
                              ? 1024
                              : space_.plain_options.group_size;
    for (int pass = 0; pass < WALL_PASSES(stage); ++pass) {
        space_.profile.run("update_halo", 0, [&] {
            update_halo_(grid::parts(ghosts, per_group), whole, area, stage, pass, first_axis,
                         space_.clock, space_.state.buffer(), space_.spare.buffer(),
                         space_.spare.count());
        });
    }
}

const Peaks& ClassicStep::launch(int first_axis) {
    space_.halo.finish();
    for (int stage = first_stage_; stage < STAGES; ++stage) {
        fill_ghosts(stage, first_axis);
        const auto& [name, planes_read, planes_written] = stages[stage];
        space_.profile.run(name, bytes_of(space_.cells, planes_read + planes_written), [&] {
            stages_[stage - first_stage_](points_.count, space_.grid, points_, first_axis,
                                          space_.clock, space_.state.buffer(),
                                          space_.spare.buffer(), space_.spare.count());
        });
    }
    space_.profile.run("calc_dt", bytes_of(space_.cells, 4), [&] {
        calc_dt_(cells_.count, space_.grid, cells_, space_.clock, space_.state.buffer(), peaks_);
    });
    return peaks_;
}

}  // namespace whorl::hydro
