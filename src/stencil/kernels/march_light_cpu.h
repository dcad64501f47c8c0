// A core marches up a brick and finds each vector's derivatives in its registers. The model is so
// light that the memory sets the pace.
#ifndef WHORL_STENCIL_KERNELS_MARCH_LIGHT_CPU_H
#define WHORL_STENCIL_KERNELS_MARCH_LIGHT_CPU_H

#include "stencil/kernels/update.h"

#define DECLARE_COPIES(name) LOCAL scalar* const name = nullptr

/// `centre` lies in the field's slot.
FUNCTION void read_field(const Task* task, int field, const scalar* centre, real* of) {
    of[VALUE] = load(centre);
    UNROLL for (int axis = 0; axis < 3; ++axis) {
        if (const int wanted = wanted_along(task->model, field, axis)) {
            const Line line = line_through(centre, stride_of(task->layout, axis));
            differentiate(&line, task->scales, axis, wanted, of);
        }
        if (!needs(task->model, field, MIXED + axis)) continue;
        const wide a = stride_of(task->layout, axis == 0 ? 1 : 0);
        const wide b = stride_of(task->layout, axis == 2 ? 1 : 2);
        const Line with_a = line_through(centre, b + a);
        const Line against_a = line_through(centre, b - a);
        of[MIXED + axis] =
            mixed_difference(&with_a, &against_a) * number(task->scales->mixed[axis]);
    }
}

/// `next_row` is the way to the row that comes after it.
FUNCTION void advance_row(const Task* task, int j, int k, wide next_row, Maxima* maxima) {
    const wide entering = next_row + REACH * stride_of(task->layout, 2);
    for (int i = task->brick.x0; i < task->brick.x1; i += LANES) {
        Point point;
        UNROLL for (int field = 0; field < FIELD_COUNT; ++field) {
            if (!needs(task->model, field, VALUE)) continue;
            const wide offset = offset_of(task->layout, slot_of(task->model, field), i, j, k);
            prefetch(task->from + offset + entering);
            prefetch(task->to + offset + next_row);
            read_field(task, field, task->from + offset, point.of[field]);
        }
        update(task, &point, i, j, k, lanes_below(task->brick.x1 - i), maxima);
    }
}

FUNCTION void march(const Task* task, const scalar* /*copies*/, Maxima* maxima) {
    const Brick brick = task->brick;
    const wide row = stride_of(task->layout, 1);
    const wide to_next_plane = stride_of(task->layout, 2) - (brick.y1 - 1 - brick.y0) * row;
    for (int k = brick.z0; k < brick.z1; ++k) {
        for (int j = brick.y0; j < brick.y1; ++j)
            advance_row(task, j, k, j + 1 < brick.y1 ? row : to_next_plane, maxima);
    }
}

#endif
