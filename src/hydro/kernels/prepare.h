// The classic kernels that find the viscosity and the limit on dt. A fused run needs them once.
#ifndef WHORL_HYDRO_KERNELS_PREPARE_H
#define WHORL_HYDRO_KERNELS_PREPARE_H

#include "hydro/kernels/peak.h"
#include "hydro/kernels/stage_kernel.h"
#include "hydro/kernels/walls.h"

PREPARING_STAGES(STAGE_KERNEL)

/// One of the passes over the walls' ghosts that come before `stage`, as far as they lie in `area`.
KERNEL void update_halo(Grid grid, Rect area, int stage, int pass, int first_axis,
                        GLOBAL const Clock* clock, GLOBAL double* state, GLOBAL double* work,
                        int work_planes) {
    if (clock->status != RUNNING) return;
    const Border border = border_of(grid, area);
    const Place corner = shifted(in_grid(grid, state, work, work_planes), area.x0, area.y0);
    const int share = (border.count + group_count() - 1) / group_count();
    const int end = least((group_id() + 1) * share, border.count);
    for (int k = group_id() * share + item_id(); k < end; k += GROUP_SIZE) {
        prepare_ghost(stage, pass, corner, ghost_of(grid, border, k), first_axis);
    }
}

KERNEL void calc_dt(Grid grid, Tiling cells, GLOBAL const Clock* clock, GLOBAL const double* state,
                    GLOBAL Peak* peaks) {
    GROUP_ARRAY(Peak, item_peaks, GROUP_SIZE);
    if (clock->status != RUNNING) return;
    const Place origin = in_state(grid, state);
    const Rect tile = tile_of(cells, group_id());
    Peak peak = no_peak();
    FOR_EACH_POINT (i, j, tile, LANES) {
        raise_peak(&peak, squared_rate(find_rates(shifted(origin, i, j), grid)), i, j, tile.x1);
    }
    store_group_peak(peak, item_peaks, peaks + group_id());
}

#endif
