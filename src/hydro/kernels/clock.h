// Ending a step on the device: the time moves on, and the tiles' peaks give the next dt.
#ifndef WHORL_HYDRO_KERNELS_CLOCK_H
#define WHORL_HYDRO_KERNELS_CLOCK_H

#include "hydro/kernels/peak.h"
#include "hydro/kernels/place_in_grid.h"
#include "hydro/kernels/stages.h"

FUNCTION int limit_at(Place cell, Grid grid) {
    const Rates rates = find_rates(cell, grid);
    const double flow = lane(flow_rate(rates), 0);
    if (!(flow * flow > lane(rates.sound_squared, 0))) return BY_SOUND;
    if (flow == lane(rates.xvel, 0)) return BY_XVEL;
    return flow == lane(rates.yvel, 0) ? BY_YVEL : BY_DIVERGENCE;
}

/// `clock.dt` is the last step's.
FUNCTION Clock with_next_step(Clock clock, Peak peak, int limit, StepLimits limits, Grid grid) {
    const double risen = clock.dt * limits.rise;
    clock.peak = peak;
    clock.limit = limit;
    clock.dt = 1.0 / square_root(peak.rate);
    if (risen < clock.dt) {
        clock.dt = risen;
        clock.limit = BY_RISE;
    }
    if (limits.longest <= clock.dt) {
        clock.dt = limits.longest;
        clock.limit = BY_MAXIMUM;
    }
    clock.pace_x = 0.25 * clock.dt * grid.per_dx;
    clock.pace_y = 0.25 * clock.dt * grid.per_dy;
    return clock;
}

/// Valid in item 0.
FUNCTION Bound bound_of(Grid grid, Rect block, int count, GLOBAL const Peak* peaks,
                        GLOBAL const double* state, LOCAL Peak* scratch) {
    Peak peak = no_peak();
    for (int k = item_id(); k < count; k += GROUP_SIZE) peak = higher(peak, peaks[k]);
    Bound bound = {group_peak(peak, scratch), -1};
    const int i = bound.peak.i;
    const int j = bound.peak.j;
    if (item_id() == 0 && i >= block.x0 && i < block.x1 && j >= block.y0 && j < block.y1)
        bound.limit = limit_at(shifted(in_state(grid, state), i, j), grid);
    return bound;
}

/// It keeps the new clock in `history[steps]`, where `steps` counts the steps of this batch; 0
/// finds the first dt of a run.
FUNCTION void move_clock(Grid grid, StepLimits limits, int steps, Bound bound, GLOBAL Clock* clock,
                         GLOBAL Clock* history) {
    if (item_id() != 0 || clock->status != RUNNING) return;
    Clock next = *clock;
    if (steps > 0) next.time += next.dt;
    next = with_next_step(next, bound.peak, bound.limit, limits, grid);
    if (bound.peak.rate == INFINITY) {
        next.status = NOT_FINITE;
    } else if (steps > 0 && next.time + 1e-16 > limits.end_time) {
        next.status = AT_END_TIME;
    } else if (next.dt < SHORTEST_STEP) {
        next.status = COLLAPSED;
    }
    *clock = next;
    history[steps] = next;
}

// One group each. Several ranks find their bounds, and close with the tightest of them.

KERNEL void close_step(Grid grid, StepLimits limits, int steps, int peak_count,
                       GLOBAL const Peak* peaks, GLOBAL const double* state, GLOBAL Clock* clock,
                       GLOBAL Clock* history) {
    GROUP_ARRAY(Peak, item_peaks, GROUP_SIZE);
    const Bound bound = bound_of(grid, grid.stored, peak_count, peaks, state, item_peaks);
    move_clock(grid, limits, steps, bound, clock, history);
}

KERNEL void find_bound(Grid grid, Rect block, int peak_count, GLOBAL const Peak* peaks,
                       GLOBAL const double* state, GLOBAL Bound* result) {
    GROUP_ARRAY(Peak, item_peaks, GROUP_SIZE);
    const Bound bound = bound_of(grid, block, peak_count, peaks, state, item_peaks);
    if (item_id() == 0) *result = bound;
}

KERNEL void close_with_bound(Grid grid, StepLimits limits, int steps, Bound bound,
                             GLOBAL Clock* clock, GLOBAL Clock* history) {
    move_clock(grid, limits, steps, bound, clock, history);
}

#endif
