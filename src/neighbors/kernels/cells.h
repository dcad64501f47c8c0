// From a position to its cell and its bucket.
#ifndef WHORL_NEIGHBORS_KERNELS_CELLS_H
#define WHORL_NEIGHBORS_KERNELS_CELLS_H

#include "neighbors/kernels/share.h"

typedef struct {
    wide at[3];
} Cell;

/// Into [0, period] on each periodic axis.
FUNCTION Coordinates wrapped(CellGrid grid, Coordinates position) {
    UNROLL for (int axis = 0; axis < 3; ++axis) {
        const double period = grid.period[axis];
        if (period > 0 && (position.at[axis] < 0 || position.at[axis] >= period)) {
            const double rest = fmod(position.at[axis], period);
            position.at[axis] = rest < 0 ? rest + period : rest;
        }
    }
    return position;
}

/// The whole part of `place`. Far out, the cells widen in step with the gaps between doubles.
FUNCTION wide open_cell(double place) {
    union {
        double number;
        wide bits;
    } far, limit;
    far.number = fabs(place);
    limit.number = (double)((wide)1 << CELL_BITS);
    if (far.number < limit.number) return (wide)place - (place < (double)(wide)place ? 1 : 0);
    const wide cell = ((wide)1 << CELL_BITS) + ((far.bits - limit.bits) >> (52 - CELL_BITS));
    return place < 0 ? -1 - cell : cell;
}

/// Of a wrapped position.
FUNCTION Cell cell_of(CellGrid grid, Coordinates position) {
    Cell cell;
    UNROLL for (int axis = 0; axis < 3; ++axis) {
        const double place = position.at[axis] * grid.cells_per_length[axis];
        const double last = grid.cells_per_period[axis] - 1;
        cell.at[axis] = open_cell(grid.period[axis] > 0 && place > last ? last : place);
    }
    return cell;
}

/// A row of cells along x is a row of buckets, and a step along y or z is a fixed leap around the
/// table. So a sweep over the buckets finds all neighbours in a few streams. The leaps are the
/// table's length over the plastic number and over its square, which spreads any line, sheet or
/// block of cells evenly.
FUNCTION uint bucket_of(CellGrid grid, Cell cell) {
    const uwide turn =
        (uwide)cell.at[1] * 0xC13FA9A902A6328FUL + (uwide)cell.at[2] * 0x91E10DA5C79E7B1DUL;
    const uint row = (uint)(turn >> (64 - grid.bucket_bits));
    return (row + (uint)cell.at[0]) & ((1U << grid.bucket_bits) - 1);
}

#endif
