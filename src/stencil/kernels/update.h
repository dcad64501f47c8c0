// What every traversal does at a point: the derivatives along a line, and the Runge-Kutta update.
#ifndef WHORL_STENCIL_KERNELS_UPDATE_H
#define WHORL_STENCIL_KERNELS_UPDATE_H

#include "stencil/kernels/slots.h"

/// One group's share of a stage.
typedef struct {
    VolumeLayout layout;
    Brick brick;
    const Scales* scales;
    const Model* model;
    GLOBAL const scalar* table;
    GLOBAL const scalar* from;
    GLOBAL const scalar* previous;
    GLOBAL scalar* to;
    scalar time, pace, memory, kick;
    bool stores, measures;
} Task;

typedef struct {
    real of[MEASURE_COUNT];
} Maxima;

#if LANES == 1
FUNCTION void prefetch_slots(const Task* task, GLOBAL const scalar* point) {
    UNROLL for (int slot = 0; slot < SLOT_COUNT; ++slot) {
        prefetch(point + slot * task->layout.pitch);
    }
}
#endif

enum { WANTS_FIRST = 1, WANTS_SECOND = 2, WANTS_UPWIND = 4 };

FUNCTION int wanted_along(const Model* model, int field, int axis) {
    return (needs(model, field, FIRST + axis) ? WANTS_FIRST : 0) |
           (needs(model, field, SECOND + axis) ? WANTS_SECOND : 0) |
           (needs(model, field, UPWIND + axis) ? WANTS_UPWIND : 0);
}

/// `of` is a field's part of a Point.
FUNCTION void differentiate(const Line* line, const Scales* scales, int axis, int wanted,
                            real* of) {
    if (wanted & WANTS_FIRST) of[FIRST + axis] = first_derivative(line, scales, axis);
    if (wanted & WANTS_SECOND) of[SECOND + axis] = second_derivative(line, scales, axis);
    if (wanted & WANTS_UPWIND) of[UPWIND + axis] = upwind_correction(line, scales, axis);
}

/// A value in `next` that is not finite makes the first maximum infinite.
FUNCTION void raise_maxima(const Task* task, const Site* site, const Point* point, const real* next,
                           mask inside, Maxima* maxima) {
    real found[MEASURE_COUNT];
    measure(task->model, site, point, found);
    real zero = splat(0);
    UNROLL for (int f = 0; f < FIELD_COUNT; ++f) {
        if (changes(task->model, f)) zero = fma(next[f], SCALAR(0), zero);
    }
    found[0] = zero == 0 ? found[0] : splat(SCALAR(INFINITY));
    UNROLL for (int m = 0; m < MEASURE_COUNT; ++m) {
        maxima->of[m] = (inside & (found[m] > maxima->of[m])) ? found[m] : maxima->of[m];
    }
}

/// The stage's result takes the place of the previous stage's input, so two copies are enough.
FUNCTION void update(const Task* task, const Point* point, int i, int j, int k, mask inside,
                     Maxima* maxima) {
    const wide offset = offset_of(task->layout, 0, i, j, k);
    const Site site = {i, j, k, task->time, task->from + offset, &task->layout};
    real next[FIELD_COUNT];
    UNROLL for (int f = 0; f < FIELD_COUNT; ++f) next[f] = splat(0);
    find_rates(task->model, &site, point, next);
    UNROLL for (int f = 0; f < FIELD_COUNT; ++f) {
        if (ASSIGNS || !changes(task->model, f)) continue;
        const real now = point->of[f][VALUE];
        const real previous =
            load(task->previous + offset + slot_of(task->model, f) * task->layout.pitch);
        next[f] = fma(task->pace, next[f], fma(task->memory, now - previous, now));
    }
    // Also when its size is 0: behind a branch, a GPU would wait for the table a second time.
    apply_kick(task->model, &site, task->kick, task->table, next);
    if (task->measures) raise_maxima(task, &site, point, next, inside, maxima);
    if (!task->stores || !any_lane(inside)) return;
    UNROLL for (int f = 0; f < FIELD_COUNT; ++f) {
        if (!changes(task->model, f)) continue;
        store(task->to + offset + slot_of(task->model, f) * task->layout.pitch, next[f]);
    }
}

#endif
