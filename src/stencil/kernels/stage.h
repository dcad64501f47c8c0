// One Runge-Kutta stage in one pass, for any model. A module is
//
//     #include "stencil/kernels/prelude.h"
//     ... the model ...
//     #include "stencil/kernels/stage.h"
//
// and the model supplies:
//
//     FIELD_COUNT, EVOLVED_COUNT   the evolved fields come first; the others are only read
//     Model                        its parameters, a struct that the host passes
//     needs(model, field, what)    whether it reads this entry of a Point; VALUE if any
//     find_rates(model, point, rates)
//     MEASURE_COUNT, measure(model, point, found)    positive numbers whose maxima are wanted
//     apply_kick(model, size, table, i, j, k, next)  what it adds; size is 0 but in the last stage
#ifndef WHORL_STENCIL_KERNELS_STAGE_H
#define WHORL_STENCIL_KERNELS_STAGE_H

#if LANES == 1
#include "stencil/kernels/march_gpu.h"
#else
#include "stencil/kernels/march_cpu.h"
#endif
#include "stencil/kernels/maxima.h"

/// Each group leaves MEASURE_COUNT `maxima`, if the stage measures, after those of
/// `earlier_groups`.
KERNEL void advance_stage(VolumeLayout layout, Bricks bricks, Scales scales, StageWeights weights,
                          Model model, GLOBAL const Storage* table, GLOBAL const StepClock* clock,
                          GLOBAL const Storage* from, GLOBAL Storage* to, int earlier_groups,
                          GLOBAL double* maxima) {
    DECLARE_COPIES(copies);
    GROUP_ARRAY(double, scratch, GROUP_SIZE);
    if (clock->halt != TICKING) return;
        // What the compiler knows goes into the instructions, not into registers.
#if LANES == 1
    layout.slots = SLOT_COUNT;
#endif
#ifdef ROW_PITCH
    layout.pitch = ROW_PITCH;
#endif
    const Task task = {layout,
                       brick_of(bricks, group_id()),
                       &scales,
                       &model,
                       READABLE(table),
                       READABLE(from),
                       weights.memory == 0 ? READABLE(from) : READABLE(to),
                       WRITABLE(to),
                       SCALAR(weights.pace * clock->dt),
                       SCALAR(weights.memory),
                       SCALAR(weights.measures && weights.stores ? clock->kick : 0),
                       weights.stores != 0,
                       weights.measures != 0};
    Maxima found;
    UNROLL for (int m = 0; m < MEASURE_COUNT; ++m) found.of[m] = splat(0);
    march(&task, copies, &found);
    if (!task.measures) return;
    UNROLL for (int m = 0; m < MEASURE_COUNT; ++m) {
        const double most = group_max(lane_max(found.of[m]), scratch);
        if (item_id() == 0) maxima[(earlier_groups + group_id()) * MEASURE_COUNT + m] = most;
    }
}

#endif
