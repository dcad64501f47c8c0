// A walk through the cells around a point of a CellList:
//
//   for (Walk walk = walk_around(grid, own); next_run(grid, starts, &walk);) {
//       for (uint k = walk.first; k < walk.end; ++k) {
//           const Coordinates offset = offset_to(&walk, positions[k]);
//
// It meets each periodic image within the reach once, that of the point itself too, and others that
// are farther. A period above twice the reach leaves only the nearest image within it.
#ifndef WHORL_NEIGHBORS_KERNELS_WALK_H
#define WHORL_NEIGHBORS_KERNELS_WALK_H

#include "neighbors/kernels/cells.h"

typedef struct {
    uint first, end;    ///< the present run of sorted points
    Coordinates shift;  ///< from them to their images
    Coordinates centre;
    Cell home;
    int row, column;  ///< the next cell: 0 to 8 over y and z, and 0 to 2 along x
    uint resume;      ///< the next run begins no earlier
} Walk;

FUNCTION Walk walk_from(CellGrid grid, Coordinates centre, int row, int column, uint resume) {
    const Walk walk = {0, 0, {{0, 0, 0}}, centre, cell_of(grid, centre), row, column, resume};
    return walk;
}

FUNCTION Walk walk_around(CellGrid grid, Coordinates centre) {
    return walk_from(grid, centre, grid.dimensions == 2 ? 3 : 0, 0, 0);
}

/// Half of the walk, so that a pair is met from one side only. `next` is the place after the
/// centre's own among the sorted points.
FUNCTION Walk walk_ahead(CellGrid grid, Coordinates centre, uint next) {
    return walk_from(grid, centre, 4, 1, next);
}

/// A run is a row of three cells, unless a periodic face or the table's end cuts it.
FUNCTION bool next_run(CellGrid grid, GLOBAL const uint* starts, Walk* walk) {
    if (walk->row == 3 * grid.dimensions) return false;
    Cell cell = {{walk->column, walk->row % 3, walk->row / 3}};
    UNROLL for (int axis = 0; axis < 3; ++axis) {
        const wide count = (wide)grid.cells_per_period[axis];
        cell.at[axis] += walk->home.at[axis] - 1;
        walk->shift.at[axis] = 0;
        if (count > 0 && (cell.at[axis] < 0 || cell.at[axis] == count)) {
            walk->shift.at[axis] = cell.at[axis] < 0 ? -grid.period[axis] : grid.period[axis];
            cell.at[axis] = cell.at[axis] < 0 ? count - 1 : 0;
        }
    }
    const uint bucket = bucket_of(grid, cell);
    const wide to_face = (wide)grid.cells_per_period[0] - cell.at[0];
    const uint to_end = (1U << grid.bucket_bits) - bucket;
    int length = 3 - walk->column;
    if (grid.period[0] > 0 && to_face < length) length = (int)to_face;
    if (to_end < (uint)length) length = (int)to_end;

    walk->first = starts[bucket] > walk->resume ? starts[bucket] : walk->resume;
    walk->end = starts[bucket + length];
    walk->resume = 0;
    walk->column += length;
    if (walk->column == 3) {
        walk->column = 0;
        ++walk->row;
    }
    return true;
}

/// From the centre to the image of a point of the present run. Seen from that point it is the exact
/// opposite.
FUNCTION Coordinates offset_to(const Walk* walk, Coordinates other) {
    UNROLL for (int axis = 0; axis < 3; ++axis) {
        other.at[axis] = (other.at[axis] - walk->centre.at[axis]) + walk->shift.at[axis];
    }
    return other;
}

FUNCTION double squared_length(Coordinates offset) {
    return offset.at[0] * offset.at[0] + offset.at[1] * offset.at[1] + offset.at[2] * offset.at[2];
}

#endif
