// A march's planes in a ring in group memory: its own, those within its reach, and one on its way.
// Each is read from the device's memory once.
#ifndef WHORL_STENCIL_KERNELS_PLANES_SHARED_H
#define WHORL_STENCIL_KERNELS_PLANES_SHARED_H

#include "stencil/kernels/tile_copy.h"

enum { SHARED_COPIES = BASIC_COPIES + REACH };

#define DECLARE_COPIES(name) LARGE_GROUP_ARRAY(scalar, name, (SHARED_COPIES * COPY_SIZE))

typedef struct {
    LOCAL scalar* ahead[SHARED_COPIES];
    int place;
} Planes;

FUNCTION int pitch_in(const Task* task) { return COPY_PITCH; }
FUNCTION LOCAL const scalar* own_plane(const Planes* p) { return p->ahead[0] + p->place; }
FUNCTION LOCAL const scalar* front_plane(const Planes* p) { return p->ahead[REACH] + p->place; }

FUNCTION real value_ahead(const Task* task, const Planes* planes, int distance, int slot) {
    return planes->ahead[distance][planes->place + slot * COPY_PITCH];
}

FUNCTION Planes open_planes(const Task* task, LOCAL scalar* copies, int i, int j, int k) {
    Planes planes;
    planes.place = place_in_copy(task->brick, i, j);
    UNROLL for (int m = 0; m < SHARED_COPIES; ++m) planes.ahead[m] = copies + m * COPY_SIZE;
    NO_UNROLL for (int m = 0; m < SHARED_COPIES; ++m) {
        start_tile_copy(task, copies + m * COPY_SIZE, k + m);
    }
    await_copies();
    sync_group();
    return planes;
}

FUNCTION void leave_plane(const Task* task, Planes* planes, int k, int top) {
    LOCAL scalar* const vacant = planes->ahead[0];
    UNROLL for (int m = 1; m < SHARED_COPIES; ++m) planes->ahead[m - 1] = planes->ahead[m];
    planes->ahead[SHARED_COPIES - 1] = vacant;
    await_copies();
    sync_group();
    if (k + SHARED_COPIES < top + REACH) start_tile_copy(task, vacant, k + SHARED_COPIES);
}

FUNCTION void reach_plane(void) {}

#endif
