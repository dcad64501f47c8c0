// A counting sort of points by bucket. A prefix sum goes between the last two kernels.
#include "neighbors/kernels/cells.h"

FUNCTION Coordinates position_in_row(CellGrid grid, GLOBAL const double* rows, wide point) {
    GLOBAL const double* row = rows + point * grid.dimensions;
    const Coordinates position = {{row[0], row[1], grid.dimensions == 3 ? row[2] : 0}};
    return wrapped(grid, position);
}

KERNEL void clear_buckets(wide count, GLOBAL uint* sizes) {
    FOR_EACH_POINT (k, count) sizes[k] = 0;
}

KERNEL void count_buckets(CellGrid grid, wide count, GLOBAL const double* rows,
                          GLOBAL uint* buckets, GLOBAL uint* ranks, GLOBAL uint* sizes) {
    // A CPU waits out each atomic operation, so its lines are sent for beforehand.
    FOR_EACH_POINT (k, count) {
        buckets[k] = bucket_of(grid, cell_of(grid, position_in_row(grid, rows, k)));
        if (GROUP_SIZE == 1) {
            prefetch((GLOBAL const scalar*)sizes + buckets[k] / 2);
        }
    }
    FOR_EACH_POINT (k, count) ranks[k] = fetch_add(sizes + buckets[k], 1U);
}

KERNEL void fill_buckets(CellGrid grid, wide count, GLOBAL const double* rows,
                         GLOBAL const uint* buckets, GLOBAL const uint* ranks,
                         GLOBAL const uint* starts, GLOBAL uint* order,
                         GLOBAL Coordinates* positions) {
    FOR_EACH_POINT (k, count) {
        const uint place = starts[buckets[k]] + ranks[k];
        order[place] = (uint)k;
        positions[place] = position_in_row(grid, rows, k);
    }
}
