// The kernels' side of volume_layout.h.
#ifndef WHORL_GRID_BRICKS_H
#define WHORL_GRID_BRICKS_H

#include "device/dialect/dialect.h"
#include "grid/volume_layout.h"

/// From a point to its neighbour along `axis`.
FUNCTION wide stride_of(VolumeLayout layout, int axis) {
    const int row = layout.slots * layout.pitch;
    if (axis == 2) return (wide)row * layout.plane_rows;
    return axis == 1 ? row : 1;
}

FUNCTION wide offset_of(VolumeLayout layout, int slot, int i, int j, int k) {
    return (k + layout.ghosts[2]) * stride_of(layout, 2) +
           (j + layout.ghosts[1]) * stride_of(layout, 1) + (slot * layout.pitch + VOLUME_LEAD + i);
}

#define READABLE(storage) ((GLOBAL const scalar*)(storage))
#define WRITABLE(storage) ((GLOBAL scalar*)(storage))

FUNCTION Brick brick_of(Bricks bricks, int index) {
    Brick brick;
    brick.x0 = bricks.whole.x0 + index % bricks.across * bricks.width;
    brick.y0 = bricks.whole.y0 + index % bricks.per_layer / bricks.across * bricks.height;
    brick.z0 = bricks.whole.z0 + index / bricks.per_layer * bricks.depth;
    brick.x1 = least(brick.x0 + bricks.width, bricks.whole.x1);
    brick.y1 = least(brick.y0 + bricks.height, bricks.whole.y1);
    brick.z1 = least(brick.z0 + bricks.depth, bricks.whole.z1);
    return brick;
}

/// LANES neighbouring columns along z. The last lanes of a row may lie in its padding, where it
/// does no harm to write: the ghosts are filled afterwards.
typedef struct {
    int i, j;
} Footing;

FUNCTION int footings_across(Brick brick) { return (brick.x1 - brick.x0 + LANES - 1) / LANES; }
FUNCTION int footings_in(Brick brick) { return footings_across(brick) * (brick.y1 - brick.y0); }

FUNCTION Footing footing_of(Brick brick, int index) {
    const Footing footing = {brick.x0 + index % footings_across(brick) * LANES,
                             brick.y0 + index / footings_across(brick)};
    return footing;
}

/// Shares a brick's columns among a group's items.
#define FOR_EACH_FOOTING(index, brick) \
    for (int index = item_id(); (index) < footings_in(brick); (index) += GROUP_SIZE)

#endif
