// What every solver's clock does.
#ifndef WHORL_STENCIL_KERNELS_CLOCK_H
#define WHORL_STENCIL_KERNELS_CLOCK_H

#include "device/dialect/dialect.h"
#include "stencil/kernels/types.h"

/// With a little slack, since ten steps of 0.1 add up to less than 1.
FUNCTION bool lands(StepClock clock) { return clock.end_time - clock.time <= 1.001 * clock.dt; }

FUNCTION double step_length(StepClock clock) {
    return lands(clock) ? clock.end_time - clock.time : clock.dt;
}

/// For the next step. Without one taken, `dt` is the first of a run.
FUNCTION StepClock moved_on(StepClock clock, int step_taken, double dt, bool is_finite,
                            double pause_time) {
    if (step_taken) {
        clock.last_dt = step_length(clock);
        clock.time = lands(clock) ? clock.end_time : clock.time + clock.dt;
        ++clock.steps;
    } else {
        clock.shortest_dt = COLLAPSE_FACTOR * dt;
    }
    clock.dt = dt;
    if (!is_finite) {
        clock.halt = HALT_NOT_FINITE;
    } else if (!(dt > clock.shortest_dt)) {
        clock.halt = HALT_COLLAPSED;
    } else if (clock.time >= pause_time) {
        clock.halt = HALT_PAUSED;
    }
    return clock;
}

#endif
