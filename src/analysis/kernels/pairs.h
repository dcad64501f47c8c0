#include "analysis/kernels/types.h"
#include "neighbors/kernels/walk.h"

/// Those that are nearer than the sum of their radii, or no farther than `length` if that is above
/// 0, in no order. `found` counts them all, also those for which there is no room.
KERNEL void list_pairs(CellGrid grid, double length, wide count, GLOBAL const uint* starts,
                       GLOBAL const uint* order, GLOBAL const Coordinates* positions,
                       GLOBAL const double* radii, wide room, GLOBAL NearPair* pairs,
                       GLOBAL uwide* found) {
    FOR_EACH_POINT (own, count) {
        for (Walk walk = walk_ahead(grid, positions[own], (uint)own + 1);
             next_run(grid, starts, &walk);) {
            for (uint other = walk.first; other < walk.end; ++other) {
                NearPair pair = {{order[own], order[other]},
                                 {0, 0, 0},
                                 square_root(squared_length(offset_to(&walk, positions[other])))};
                if (length > 0 ? pair.distance > length
                               : pair.distance >= radii[pair.rows[0]] + radii[pair.rows[1]])
                    continue;
                UNROLL for (int axis = 0; axis < 3; ++axis) {
                    pair.periods[axis] =
                        (walk.shift.at[axis] > 0 ? 1 : 0) - (walk.shift.at[axis] < 0 ? 1 : 0);
                }
                const wide place = (wide)fetch_add_wide(found, (uwide)1);
                if (place < room) pairs[place] = pair;
            }
        }
    }
}
