#include "neighbors/kernels/walk.h"

FUNCTION uint count_within(CellGrid grid, double reach, Walk walk, GLOBAL const uint* starts,
                           GLOBAL const Coordinates* positions, uint* met) {
    uint within = 0;
    while (next_run(grid, starts, &walk)) {
        *met += walk.end - walk.first;
        for (uint k = walk.first; k < walk.end; ++k) {
            if (squared_length(offset_to(&walk, positions[k])) <= reach * reach) ++within;
        }
    }
    return within;
}

/// For each row: the images within reach all around, those ahead, and the points that both met.
KERNEL void count_neighbors(CellGrid grid, double reach, wide count, GLOBAL const uint* starts,
                            GLOBAL const uint* order, GLOBAL const Coordinates* positions,
                            GLOBAL uint* counts) {
    FOR_EACH_POINT (k, count) {
        const Walk around = walk_around(grid, positions[k]);
        const Walk ahead = walk_ahead(grid, positions[k], (uint)k + 1);
        uint met = 0;
        counts[order[k]] = count_within(grid, reach, around, starts, positions, &met);
        counts[count + order[k]] = count_within(grid, reach, ahead, starts, positions, &met);
        counts[2 * count + order[k]] = met;
    }
}
