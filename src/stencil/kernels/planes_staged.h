// For a small group memory: it holds only the two planes in which a march looks sideways. They are
// copied anew while the items work on the last point's equations.
#ifndef WHORL_STENCIL_KERNELS_PLANES_STAGED_H
#define WHORL_STENCIL_KERNELS_PLANES_STAGED_H

#include "stencil/kernels/tile_copy.h"

#define DECLARE_COPIES(name) LARGE_GROUP_ARRAY(scalar, name, (BASIC_COPIES * COPY_SIZE))

typedef struct {
    LOCAL scalar* copies;
    int place;
    GLOBAL const scalar* column;
} Planes;

FUNCTION int pitch_in(const Task* task) { return COPY_PITCH; }
FUNCTION LOCAL const scalar* own_plane(const Planes* p) { return p->copies + p->place; }
FUNCTION LOCAL const scalar* front_plane(const Planes* p) { return own_plane(p) + COPY_SIZE; }

FUNCTION real value_ahead(const Task* task, const Planes* planes, int distance, int slot) {
    if (distance == 0) return own_plane(planes)[slot * COPY_PITCH];
    if (distance == REACH) return front_plane(planes)[slot * COPY_PITCH];
    return planes->column[distance * stride_of(task->layout, 2) + slot * task->layout.pitch];
}

FUNCTION void stage_planes(const Task* task, const Planes* planes, int k) {
    start_tile_copy(task, planes->copies, k);
    start_tile_copy(task, planes->copies + COPY_SIZE, k + REACH);
    prefetch_slots(task, planes->column + (REACH + 1) * stride_of(task->layout, 2));
}

FUNCTION void reach_plane(void) {
    await_copies();
    sync_group();
}

FUNCTION Planes open_planes(const Task* task, LOCAL scalar* copies, int i, int j, int k) {
    const Planes planes = {copies, place_in_copy(task->brick, i, j),
                           task->from + offset_of(task->layout, 0, i, j, k)};
    stage_planes(task, &planes, k);
    reach_plane();
    return planes;
}

FUNCTION void leave_plane(const Task* task, Planes* planes, int k, int top) {
    planes->column += stride_of(task->layout, 2);
    sync_group();
    if (k + 1 < top) stage_planes(task, planes, k + 1);
}

#endif
