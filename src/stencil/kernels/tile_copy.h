// A tile of one plane, with its halo, in a GPU's group memory.
#ifndef WHORL_STENCIL_KERNELS_TILE_COPY_H
#define WHORL_STENCIL_KERNELS_TILE_COPY_H

#include "stencil/kernels/update.h"

enum {
    COPY_PITCH = TILE_WIDTH + 2 * ROW_MARGIN,
    COPY_ROWS = (TILE_HEIGHT + 2 * ROW_REACH) * SLOT_COUNT,
    COPY_SIZE = COPY_ROWS * COPY_PITCH,
    PARCEL = 16 / sizeof(scalar),
    ROW_PARCELS = COPY_PITCH / PARCEL,
    ROWS_AT_ONCE = GROUP_SIZE / ROW_PARCELS
};

/// Of the point (i, j) in a copy.
FUNCTION int place_in_copy(Brick brick, int i, int j) {
    return (j - brick.y0 + ROW_REACH) * SLOT_COUNT * COPY_PITCH + (i - brick.x0 + ROW_MARGIN);
}

/// All items call this. The copy is whole after `await_copies` and `sync_group`.
FUNCTION void start_tile_copy(const Task* task, LOCAL scalar* copy, int k) {
    const int row = item_id() / ROW_PARCELS;
    const int column = item_id() % ROW_PARCELS * PARCEL;
    if (row >= ROWS_AT_ONCE) return;
    GLOBAL const scalar* const source =
        task->from + offset_of(task->layout, row, task->brick.x0 - ROW_MARGIN + column,
                               task->brick.y0 - ROW_REACH, k);
    LOCAL scalar* const target = copy + item_id() * PARCEL;
    UNROLL for (int down = 0; down < COPY_ROWS; down += ROWS_AT_ONCE) {
        if (down + ROWS_AT_ONCE <= COPY_ROWS || down + row < COPY_ROWS)
            start_copy(target + down * COPY_PITCH, source + down * task->layout.pitch);
    }
}

#endif
