#ifndef WHORL_ANALYSIS_KERNELS_STRANDS_H
#define WHORL_ANALYSIS_KERNELS_STRANDS_H

#include "analysis/kernels/types.h"
#include "device/dialect/integers.h"
#include "grid/picks.h"

/// A cell on a strand.
typedef struct {
    int at[3];
    int left;  ///< with this one
} Bead;

#define FOR_EACH_STRAND(number, strands)                                            \
    for (int number = group_id() * (strands).per_group + item_id();                 \
         (number) < least((strands).count, (group_id() + 1) * (strands).per_group); \
         (number) += GROUP_SIZE)

FUNCTION Bead first_bead(const Strands* strands, int number) {
    Bead bead = {{0, 0, 0}, 0};
    UNROLL for (int axis = 0; axis < 3; ++axis) {
        bead.at[axis] = number % strands->across[axis];
        number /= strands->across[axis];
        if (axis != strands->axis) continue;
        bead.at[axis] *= strands->length;
        bead.left = least(strands->length, strands->cells[axis] - bead.at[axis]);
    }
    return bead;
}

FUNCTION Bead next_bead(const Strands* strands, Bead bead) {
    UNROLL for (int axis = 0; axis < 3; ++axis) bead.at[axis] += axis == strands->axis ? 1 : 0;
    --bead.left;
    return bead;
}

#define FOR_EACH_BEAD(bead, strands, number)                          \
    for (Bead bead = first_bead(&(strands), number); (bead).left > 0; \
         (bead) = next_bead(&(strands), bead))

/// In an array without gaps.
FUNCTION wide packed_place(const Strands* strands, Bead bead) {
    return ((wide)bead.at[2] * strands->cells[1] + bead.at[1]) * strands->cells[0] + bead.at[0];
}

FUNCTION wide place_among(const Picks* picks, Bead bead) {
    return (wide)picks->first + bead.at[0] + bead.at[1] * (wide)picks->steps[1] +
           bead.at[2] * (wide)picks->steps[2];
}

/// The term is scaled to under 2^LIMB_BITS.
FUNCTION void add_to_limbs(uwide* limbs, double term) {
    UNROLL for (int n = 0; n < LIMBS; ++n) {
        const int digit = (int)term;
        limbs[n] += (uwide)(wide)digit;
        term = (term - digit) * (1 << LIMB_BITS);
    }
}

/// Leaves the item's own at 0.
FUNCTION void hand_in_sums(GLOBAL uwide* all, uwide* own, int count) {
    UNROLL for (int n = 0; n < count; ++n) {
        if (own[n] != 0) fetch_add_wide(all + n, own[n]);
        own[n] = 0;
    }
}

#endif
