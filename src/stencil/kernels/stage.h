// One Runge-Kutta stage in one pass, for any model. A module is
//
//     #include "stencil/kernels/prelude.h"
//     ... the model ...
//     #include "stencil/kernels/stage.h"
//
// and the model supplies:
//
//     REACH                        half the order of the differences
//     FIELD_COUNT, Model           the latter is a struct of parameters that the host passes
//     is_stored(model, field)      whether it has a slot
//     needs(model, field, what)    whether it reads this entry of a Point; VALUE if any
//     changes(model, field)        whether it has a rate; the other fields are only read
//     find_rates(model, site, point, rates)
//     ASSIGNS                      if 1, the "rates" are the new values themselves
//     MEASURE_COUNT, measure(model, site, point, found)    numbers whose maxima are wanted
//     apply_kick(model, site, size, table, next)    what it adds; size is 0 but in the last stage
//
// Before the prelude it defines DIMENSIONS, if they are 1 or 2.
// A model whose `needs` are constant, and few enough for a core's registers, may define IS_LIGHT.
#ifndef WHORL_STENCIL_KERNELS_STAGE_H
#define WHORL_STENCIL_KERNELS_STAGE_H

#if LANES == 1
#include "stencil/kernels/march_gpu.h"
#elif defined(IS_LIGHT)
#include "stencil/kernels/march_light_cpu.h"
#else
#include "stencil/kernels/march_cpu.h"
#endif
#include "stencil/kernels/clock.h"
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
    layout.ghosts[1] = DIMENSIONS == 3 ? GHOST_LAYERS : 0;
    layout.ghosts[2] = GHOST_LAYERS;
#endif
#ifdef ROW_PITCH
    layout.pitch = ROW_PITCH;
#endif
    const double dt = step_length(*clock);
    const Task task = {layout,
                       brick_of(bricks, group_id()),
                       &scales,
                       &model,
                       READABLE(table),
                       READABLE(from),
                       weights.memory == 0 ? READABLE(from) : READABLE(to),
                       WRITABLE(to),
                       SCALAR(clock->time + weights.lead * dt),
                       SCALAR(weights.pace * dt),
                       SCALAR(weights.memory),
                       SCALAR(weights.measures && weights.stores ? clock->kick : 0),
                       weights.stores != 0,
                       weights.measures != 0};
    Maxima found;
    UNROLL for (int m = 0; m < MEASURE_COUNT; ++m) found.of[m] = splat(SCALAR(-INFINITY));
    march(&task, copies, &found);
    if (!task.measures) return;
    UNROLL for (int m = 0; m < MEASURE_COUNT; ++m) {
        const double most = group_max(lane_max(found.of[m]), scratch);
        if (item_id() == 0) maxima[(earlier_groups + group_id()) * MEASURE_COUNT + m] = most;
    }
}

#endif
