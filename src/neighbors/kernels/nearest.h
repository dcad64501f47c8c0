#ifndef WHORL_NEIGHBORS_KERNELS_NEAREST_H
#define WHORL_NEIGHBORS_KERNELS_NEAREST_H

#include "device/dialect/quads.h"
#include "neighbors/sphere_layout.h"

/// Adding 1.5 * 2^52 rounds to a whole number, faster than a GPU's own rounding.
FUNCTION real nearest_image(real offset, double length, double inverse) {
    const double rounder = 6755399441055744.0;
    return fma(fma(offset, inverse, rounder) - rounder, -length, offset);
}

/// To the nearest image. The other way round it is exactly the opposite.
FUNCTION Vector nearest_offset(Periods periods, Vector from, Vector to) {
    const Vector offset = minus(to, from);
    return vector_of(nearest_image(offset.x, periods.length[0], periods.inverse[0]),
                     nearest_image(offset.y, periods.length[1], periods.inverse[1]),
                     nearest_image(offset.z, periods.length[2], periods.inverse[2]));
}

/// Where the list of sphere `i` begins. Lists lie in slices of 2^`slice_bits` spheres, with the
/// k-th entries of a slice side by side, so the next entry is a slice's length further on.
FUNCTION uint list_start(GLOBAL const uint* slices, int slice_bits, uint i) {
    return slices[i >> slice_bits] + (i & ((1U << slice_bits) - 1));
}

FUNCTION bool is_within(Territory land, Quad at) {
    return at.x >= land.low[0] && at.x < land.high[0] && at.y >= land.low[1] &&
           at.y < land.high[1] && at.z >= land.low[2] && at.z < land.high[2];
}

#endif
