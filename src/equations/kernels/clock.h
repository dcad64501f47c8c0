#include "stencil/kernels/clock.h"
#include "stencil/kernels/maxima.h"

/// One group. The `count` maxima are the negatives of the limits of dt.
KERNEL void close_case_step(double longest_dt, int step_taken, int count,
                            GLOBAL const double* maxima, GLOBAL StepClock* clock) {
    GROUP_ARRAY(double, scratch, GROUP_SIZE);
    const double limit = -max_of_groups(maxima, count, 1, scratch);
    if (item_id() != 0 || clock->halt != TICKING) return;
    *clock = moved_on(*clock, step_taken, limit < longest_dt ? limit : longest_dt,
                      limit != -(double)INFINITY, clock->end_time);
}
