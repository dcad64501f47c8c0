// From a sphere to its level, its cell and its bucket.
#ifndef WHORL_NEIGHBORS_KERNELS_SPHERE_CELLS_H
#define WHORL_NEIGHBORS_KERNELS_SPHERE_CELLS_H

#include "neighbors/kernels/share.h"
#include "neighbors/sphere_layout.h"

/// Rows of cells are taken in strips this wide, so that the rows around one are near it in memory.
enum { STRIP_ROWS = 16 };

/// In cells, from 0 to their number.
FUNCTION double place_in_fold(GLOBAL const SphereGrid* grid, GLOBAL const SphereLevel* level,
                              Quad sphere, int axis) {
    const int which = grid->axes[axis];
    const double not_x = which == 1 ? sphere.y : sphere.z;
    const double folds =
        ((which == 0 ? sphere.x : not_x) - grid->origin[axis]) * level->folds_per_length[axis];
    const double share = folds - floor(folds);
    return share < 1 ? share * level->cells[axis] : 0;
}

FUNCTION uint first_bucket_of_row(GLOBAL const SphereLevel* level, int across, int along) {
    const int strip = across & -STRIP_ROWS;
    const int width = least(STRIP_ROWS, level->cells[1] - strip);
    const int row = strip * level->cells[2] + along * width + across - strip;
    return level->first_bucket + (uint)row * (uint)level->cells[0];
}

FUNCTION uint bucket_of_sphere(GLOBAL const SphereGrid* grid, Quad sphere,
                               GLOBAL const SphereTag* tag) {
    if (!(sphere.w >= 0)) return grid->bucket_count;
    GLOBAL const SphereLevel* level = grid->levels + grid->level_count - 1;
    while (level != grid->levels && sphere.w > level->largest_radius) --level;
    int cell[3];
    UNROLL for (int axis = 0; axis < 3; ++axis) {
        cell[axis] = least((int)place_in_fold(grid, level, sphere, axis), level->cells[axis] - 1);
    }
    const bool comes_first = grid->passive_buckets != 0 && (tag->id & PASSIVE_SPHERE) != 0;
    return first_bucket_of_row(level, cell[1], cell[2]) + cell[0] -
           (comes_first ? grid->passive_buckets : 0);
}

/// The cells along an axis that are within `reach` of a centre. They go round the fold.
typedef struct {
    int first, count;
} CellRange;

FUNCTION CellRange cells_around(GLOBAL const SphereGrid* grid, GLOBAL const SphereLevel* level,
                                Quad sphere, double reach, int axis) {
    const int cells = level->cells[axis];
    const double place = place_in_fold(grid, level, sphere, axis);
    // The margin covers the rounding of coordinates, up to 10^12 cells from the origin.
    const double span = reach * level->folds_per_length[axis] * cells + 1e-3;
    CellRange range = {0, cells};
    if (2 * span + 1 >= cells) return range;
    const int first = (int)(place - span + cells);
    range.count = least((int)(place + span + cells) - first + 1, cells);
    range.first = first < cells ? first : first - cells;
    return range;
}

FUNCTION int cell_in(CellRange range, int k, int cells) {
    return range.first + k < cells ? range.first + k : range.first + k - cells;
}

#endif
