// Ending a step on the device: the time moves on, and the stage's maxima give the next dt.
#ifndef WHORL_MHD_KERNELS_CLOCK_H
#define WHORL_MHD_KERNELS_CLOCK_H

#include "mhd/kernels/types.h"
#include "stencil/kernels/clock.h"
#include "stencil/kernels/maxima.h"

FUNCTION double longest_dt(ClockRule rule, double flow, double alfven_squared, double shock) {
    if (rule.fixed_dt > 0) return rule.fixed_dt;
    const double speed =
        rule.additive ? flow : flow + square_root(rule.sound_squared + alfven_squared);
    const double advective = rule.advective / speed;
    const double diffusive = rule.diffusive / (rule.diffusivity + rule.shock_viscosity * shock);
    return diffusive < advective ? diffusive : advective;
}

/// One group. Without a step taken it finds the first dt of a run. The speeds come from the last
/// stage or from a pass of their own, but the shock viscosity always from the stage.
KERNEL void close_mhd_step(ClockRule rule, int step_taken, double pause_time, int count,
                           int measures, GLOBAL const double* speeds,
                           GLOBAL const double* last_stage, GLOBAL StepClock* clock) {
    GROUP_ARRAY(double, scratch, GROUP_SIZE);
    const double flow = max_of_groups(speeds + FLOW_SPEED, count, measures, scratch);
    const double alfven_squared =
        max_of_groups(speeds + ALFVEN_SPEED_SQUARED, count, measures, scratch);
    const double shock = max_of_groups(last_stage + SHOCK_STRENGTH, count, measures, scratch);
    const double limit = measures == MHD_MEASURES
                             ? INFINITY
                             : -max_of_groups(speeds + MHD_MEASURES, count, measures, scratch);
    if (item_id() != 0 || clock->halt != TICKING) return;

    const double dt = longest_dt(rule, flow, alfven_squared, greater(shock, 0));
    StepClock next =
        moved_on(*clock, step_taken, limit < dt ? limit : dt, flow != INFINITY, pause_time);
    next.kick = next.time > rule.forcing_start ? rule.kick_per_root_dt * square_root(next.dt) : 0;
    *clock = next;
}

#endif
