// An item marches up a column. Its registers hold the values behind it and the open instalments of
// the mixed derivatives along z, so it looks sideways in only two planes: its own and the farthest
// ahead. On-chip loads, not the memory, are what limits a stage of many fields.
#ifndef WHORL_STENCIL_KERNELS_MARCH_GPU_H
#define WHORL_STENCIL_KERNELS_MARCH_GPU_H

// Each supplies the item's own plane, the front one, and the values ahead in its column. They may
// be read from `open_planes` or `reach_plane` until `leave_plane`.
#if STRATEGY == STRATEGY_SHARED
#include "stencil/kernels/planes_shared.h"
#elif STRATEGY == STRATEGY_STAGED
#include "stencil/kernels/planes_staged.h"
#else
#include "stencil/kernels/planes_cached.h"
#endif

typedef struct {
    Line along_z[FIELD_COUNT];
    Instalments open[FIELD_COUNT][2];  ///< along x and z, along y and z
} Column;

FUNCTION void open_column(const Task* task, Column* column, const Planes* planes) {
    UNROLL for (int field = 0; field < FIELD_COUNT; ++field) {
        if (!needs(task->model, field, VALUE)) continue;
        const int slot = slot_of(task->model, field);
        UNROLL for (int m = 0; m <= 2 * REACH; ++m) {
            column->along_z[field].at[m] =
                m > REACH ? value_ahead(task, planes, m - REACH - 1, slot) : 0;
        }
        column->open[field][0] = column->open[field][1] = no_instalments();
    }
}

FUNCTION void take_in_field(const Task* task, Column* column, const Planes* planes, int field,
                            Point* point) {
    const int slot = slot_of(task->model, field);
    const int row = SLOT_COUNT * pitch_in(task);
    NEARBY const scalar* const here = own_plane(planes) + slot * pitch_in(task);

    Line* const along_z = column->along_z + field;
    UNROLL for (int m = 0; m <= 2 * REACH; ++m) {
        along_z->at[m] =
            m < KEPT_VALUES ? along_z->at[m + 1] : value_ahead(task, planes, m - REACH, slot);
    }
    point->of[field][VALUE] = along_z->at[REACH];
    differentiate(along_z, task->scales, 2, wanted_along(task->model, field, 2), point->of[field]);

    UNROLL for (int axis = 0; axis < (DIMENSIONS == 3 ? 2 : 1); ++axis) {
        const int stride = axis == 0 ? 1 : row;
        Line line = line_through(here, stride);
        line.at[REACH] = along_z->at[REACH];
        differentiate(&line, task->scales, axis, wanted_along(task->model, field, axis),
                      point->of[field]);

        const int left_out = 1 - axis;
        if (!needs(task->model, field, MIXED + left_out)) continue;
        const Line front = line_through(front_plane(planes) + slot * pitch_in(task), stride);
        point->of[field][MIXED + left_out] =
            pay_instalments(column->open[field] + axis, odd_part(&line), odd_part(&front)) *
            number(task->scales->mixed[left_out]);
    }
    if (needs(task->model, field, MIXED + 2)) {
        const Line rising = line_through(here, row + 1);
        const Line falling = line_through(here, row - 1);
        point->of[field][MIXED + 2] =
            mixed_difference(&rising, &falling) * number(task->scales->mixed[2]);
    }
}

/// Moves the column one plane up. The point is right after REACH planes.
FUNCTION void take_in(const Task* task, Column* column, const Planes* planes, Point* point) {
    UNROLL for (int field = 0; field < FIELD_COUNT; ++field) {
        if (needs(task->model, field, VALUE)) take_in_field(task, column, planes, field, point);
    }
}

/// A light model waits for the memory, and its own loads are too few to keep that busy.
FUNCTION void look_ahead(const Task* task, int i, int j, int k, int top) {
    if (LOOKAHEAD == 0 || k + LOOKAHEAD >= top) return;
    const wide offset = offset_of(task->layout, 0, i, j, k + LOOKAHEAD);
    prefetch_slots(task, task->from + offset + REACH * stride_of(task->layout, 2));
    if (task->memory != 0) prefetch_slots(task, task->previous + offset);
}

FUNCTION void march(const Task* task, LOCAL scalar* copies, Maxima* maxima) {
    const Brick brick = task->brick;
    const int i = brick.x0 + item_id() % TILE_WIDTH;
    const int j = brick.y0 + item_id() / TILE_WIDTH % TILE_HEIGHT;
    // An item beyond the grid works on the padding, which saves the others a branch.
    const bool inside = i < brick.x1 && j < brick.y1;
    // The items of a group with several layers take a part of the brick's depth each.
    const int depth = (brick.z1 - brick.z0 + TILE_LAYERS - 1) / TILE_LAYERS;
    const int layer = TILE_LAYERS == 1 ? 0 : item_id() / (TILE_WIDTH * TILE_HEIGHT);
    const int bottom = least(brick.z0 + layer * depth, brick.z1 - 1);
    const int top = layer * depth < brick.z1 - brick.z0 ? least(bottom + depth, brick.z1) : bottom;

    Column column;
    Point point;
    Planes planes = open_planes(task, copies, i, j, bottom - REACH);
    open_column(task, &column, &planes);
    NO_UNROLL for (int k = bottom - REACH; k < bottom; ++k) {
        take_in(task, &column, &planes, &point);
        leave_plane(task, &planes, k, top);
        reach_plane();
    }
    NO_UNROLL for (int k = bottom; k < top; ++k) {
        look_ahead(task, i, j, k, top);
        take_in(task, &column, &planes, &point);
        leave_plane(task, &planes, k, top);
        update(task, &point, i, j, k, inside, maxima);
        reach_plane();
    }
}

#endif
