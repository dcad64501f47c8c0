// The links across periodic faces.
#ifndef WHORL_COMPONENTS_KERNELS_MASK_WRAP_H
#define WHORL_COMPONENTS_KERNELS_MASK_WRAP_H

#include "components/kernels/forest.h"
#include "components/kernels/mask_lanes.h"

/// The run of a cell, or NO_VERTEX.
FUNCTION uint run_of_cell(PackedMask packed, wide cell) {
    const MaskWord word = packed.words[cell / WORD_BITS];
    const uint bit = 1U << (cell % WORD_BITS);
    return word.filled & bit ? run_at(packed.before[cell / WORD_BITS], word.starts, bit)
                             : NO_VERTEX;
}

typedef struct {
    wide length;
    wide stride;
    bool wraps;
} MaskAxis;

/// Counts from x. `periodic` has a bit for each.
FUNCTION MaskAxis mask_axis(MaskGrid grid, int periodic, int number) {
    MaskAxis axis = {grid.nx, 1, (periodic >> number & 1) != 0};
    if (number == 0) return axis;
    axis.length = number == 1 ? grid.ny : grid.nz;
    axis.stride = number == 1 ? grid.nx : grid.nx * grid.ny;
    return axis;
}

/// A place at most one step off an axis as one on it, or -1.
FUNCTION wide on_axis(MaskAxis axis, wide place) {
    if (place >= 0 && place < axis.length) return place;
    if (!axis.wraps) return -1;
    return place < 0 ? axis.length - 1 : 0;
}

/// Links each cell that is first along the axis `across` to its neighbours among the last.
KERNEL void link_across(MaskGrid grid, int periodic, int across, GLOBAL const void* cells,
                        GLOBAL const MaskWord* words, GLOBAL const uint* before,
                        GLOBAL uint* parent) {
    const PackedMask packed = {grid, cells, words, before};
    const MaskAxis normal = mask_axis(grid, periodic, across);
    const MaskAxis u = mask_axis(grid, periodic, across == 0 ? 1 : 0);
    const MaskAxis v = mask_axis(grid, periodic, across == 2 ? 1 : 2);
    FOR_SHARE(index, TILE_WORDS, u.length * v.length) {
        const wide i = index % u.length;
        const wide j = index / u.length;
        const wide cell = i * u.stride + j * v.stride;
        const uint run = run_of_cell(packed, cell);
        for (int step = 0; step < 9 && run != NO_VERTEX; ++step) {
            const int di = step % 3 - 1;
            const int dj = step / 3 - 1;
            const wide to_i = on_axis(u, i + di);
            const wide to_j = on_axis(v, j + dj);
            if (1 + di * di + dj * dj > grid.reach || to_i < 0 || to_j < 0) continue;
            const wide other =
                (normal.length - 1) * normal.stride + to_i * u.stride + to_j * v.stride;
            const uint partner = run_of_cell(packed, other);
            if (partner != NO_VERTEX &&
                (grid.width == 0 || equal_cells(grid, cells, cell, other))) {
                unite(parent, run, partner);
            }
        }
    }
}

#endif
