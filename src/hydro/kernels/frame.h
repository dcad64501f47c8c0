// The fused step for a tile along a wall: the plain order of stages, in a box in the group's
// memory.
//
// The box is the tile with its halo and ghosts, stored with its short side first so that every
// stage is one flat loop. Stencils at its edges read nonsense, which never gets past the halo.
#include "hydro/kernels/peak.h"
#include "hydro/kernels/place_in_box.h"
#include "hydro/kernels/plain_order.h"
#include "hydro/kernels/stored.h"
#include "hydro/kernels/walls.h"

typedef struct {
    Rect area;
    Place corner;
    bool upright;
    int length;  // along the wall
} Box;

FUNCTION Box box_around(Rect tile, bool upright, LOCAL double* scratch) {
    Box box;
    const int tile_length = upright ? tile.y1 - tile.y0 : tile.x1 - tile.x0;
    // An even length makes whole vectors.
    box.length = (tile_length + 2 * FRAME_HALO + 2) / 2 * 2;
    box.area.x0 = greatest(tile.x0 - FRAME_HALO, -GHOSTS);
    box.area.y0 = greatest(tile.y0 - FRAME_HALO, -GHOSTS);
    box.area.x1 = box.area.x0 + (upright ? BOX_WIDTH : box.length);
    box.area.y1 = box.area.y0 + (upright ? box.length : BOX_WIDTH);
    box.corner.point = scratch + BOX_GAP;
    box.corner.stride_x = upright ? 1 : BOX_WIDTH;
    box.corner.stride_y = upright ? BOX_WIDTH : 1;
    box.upright = upright;
    return box;
}

FUNCTION Place box_point(Box box, int index) {
    box.corner.point += index;
    return box.corner;
}

FUNCTION void fill_box(Box box, Grid grid, GLOBAL const double* from) {
    for (int k = item_id(); k < (BOX_PLANES + 1) * BOX_GAP; k += GROUP_SIZE) {
        box.corner.point[k / BOX_GAP * BOX_PLANE + k % BOX_GAP - BOX_GAP] = 0.0;
    }
    for (int k = item_id(); k < BOX_WIDTH * box.length; k += GROUP_SIZE) {
        const int di = box.upright ? k % BOX_WIDTH : k / BOX_WIDTH;
        const int dj = box.upright ? k / BOX_WIDTH : k % BOX_WIDTH;
        GLOBAL const double* source =
            from + stored_at(grid, STATE_PLANES, clamped(box.area.x0 + di, 0, grid.nx),
                             clamped(box.area.y0 + dj, 0, grid.ny));
        UNROLL for (int plane = 0; plane < STATE_PLANES; ++plane) {
            poke(shifted(box.corner, di, dj), plane, source[(wide)plane * grid.pitch]);
        }
    }
}

/// A tile owns the lower left node of each of its cells, and the nodes on the far walls.
FUNCTION Peak empty_box(Box box, Rect tile, Grid grid, GLOBAL double* to) {
    const int width = tile.x1 - tile.x0 + (int)(tile.x1 == grid.nx);
    const int height = tile.y1 - tile.y0 + (int)(tile.y1 == grid.ny);
    Peak peak = no_peak();
    for (int k = item_id(); k < width * height; k += GROUP_SIZE) {
        const int i = tile.x0 + k % width;
        const int j = tile.y0 + k / width;
        const Place here = shifted(box.corner, i - box.area.x0, j - box.area.y0);
        GLOBAL double* target = to + stored_at(grid, STATE_PLANES, i, j);
        UNROLL for (int plane = 0; plane < STATE_PLANES; ++plane) {
            target[(wide)plane * grid.pitch] = peek(here, plane, 0, 0);
        }
        if (i < grid.nx && j < grid.ny) {
            peak = higher(peak, peak_at(lane(squared_rate(find_rates(here, grid)), 0), i, j));
        }
    }
    return peak;
}

/// The most points of the border that one item can have in a box: three layers on four sides.
enum {
    GHOSTS_PER_ITEM = (2 * (GHOSTS + 1) * (BOX_LENGTH + BOX_WIDTH) + GROUP_SIZE - 1) / GROUP_SIZE
};

FUNCTION void wall_pass(int stage, int pass, Box box, const Ghost* ghosts, int count,
                        int first_axis) {
    sync_group();
    for (int n = 0; n < GHOSTS_PER_ITEM && item_id() + n * GROUP_SIZE < count; ++n) {
        prepare_ghost(stage, pass, box.corner, ghosts[n], first_axis);
    }
}

// The loop's bound is a constant because PoCL 3.1 miscompiles it otherwise.
#define STAGE_IN_BOX(number, name, call)                                                      \
    if (WALL_PASSES(number) > 0) wall_pass(number, 0, box, ghosts, border.count, first_axis); \
    if (WALL_PASSES(number) > 1) wall_pass(number, 1, box, ghosts, border.count, first_axis); \
    sync_group();                                                                             \
    for (int k = item_id() * LANES; k < BOX_POINTS; k += GROUP_SIZE * LANES) {                \
        const Place here = box_point(box, k);                                                 \
        if (k < BOX_WIDTH * box.length) call;                                                 \
    }

FUNCTION Peak step_frame(Grid grid, Pace pace, int first_axis, Rect tile, bool upright,
                         GLOBAL const double* from, GLOBAL double* to, LOCAL double* scratch) {
    const Box box = box_around(tile, upright, scratch);
    fill_box(box, grid, from);

    const Border border = border_of(grid, box.area);
    Ghost ghosts[GHOSTS_PER_ITEM];
    for (int n = 0; n < GHOSTS_PER_ITEM; ++n) {
        const int k = item_id() + n * GROUP_SIZE;
        if (k < border.count) ghosts[n] = ghost_of(grid, border, k);
    }

    ADVANCING_STAGES(STAGE_IN_BOX)
    PREPARING_STAGES(STAGE_IN_BOX)
    sync_group();
    return empty_box(box, tile, grid, to);
}

FUNCTION Rect tile_of_sides(Tiling low, Tiling high, int index) {
    return index < low.count ? tile_of(low, index) : tile_of(high, index - low.count);
}

/// The tiles' peaks go after the `first_peak` that are there.
#define FRAME_KERNEL(name, first_axis)                                                             \
    KERNEL void name(Grid grid, Frame frame, GLOBAL const Clock* clock, GLOBAL const double* from, \
                     GLOBAL double* to, int first_peak, GLOBAL Peak* peaks) {                      \
        GROUP_ARRAY(double, scratch, BOX_SIZE);                                                    \
        GROUP_ARRAY(Peak, item_peaks, GROUP_SIZE);                                                 \
        if (clock->status != RUNNING) return;                                                      \
        const int lying = frame.bottom.count + frame.top.count;                                    \
        const bool upright = group_id() >= lying;                                                  \
        const Rect tile = upright ? tile_of_sides(frame.left, frame.right, group_id() - lying)     \
                                  : tile_of_sides(frame.bottom, frame.top, group_id());            \
        const Peak peak =                                                                          \
            step_frame(grid, pace_of(clock), first_axis, tile, upright, from, to, scratch);        \
        store_group_peak(peak, item_peaks, peaks + first_peak + group_id());                       \
    }

FRAME_KERNEL(frame_xy, X_AXIS)
FRAME_KERNEL(frame_yx, Y_AXIS)
