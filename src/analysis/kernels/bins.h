#ifndef WHORL_ANALYSIS_KERNELS_BINS_H
#define WHORL_ANALYSIS_KERNELS_BINS_H

#include "analysis/kernels/strands.h"

typedef struct {
    int bin;  ///< or -1
    double term;
} Deposit;

/// The modes are complex, and lack those of negative wavenumber along x, which mirror the others.
FUNCTION Deposit in_shell(const Binning* binning, Bead bead, GLOBAL const double* a,
                          GLOBAL const double* b) {
    double squared = 0;
    UNROLL for (int axis = 0; axis < 3; ++axis) {
        const int mode = binning->corner[axis] + bead.at[axis];
        const double k = least(mode, binning->periods[axis] - mode) * binning->waves[axis];
        squared += k * k;
    }
    const bool is_own_mirror = 2 * (binning->corner[0] + bead.at[0]) % binning->periods[0] == 0;
    // NOLINTNEXTLINE(bugprone-incorrect-roundings): the root is not negative
    const Deposit deposit = {(int)(square_root(squared) + 0.5),
                             (is_own_mirror ? 1 : 2) * (a[0] * b[0] + a[1] * b[1])};
    return deposit;
}

FUNCTION Deposit deposit_of(const Binning* binning, Bead bead, wide place, GLOBAL const double* a,
                            GLOBAL const double* b) {
    if (binning->rule == BY_WAVENUMBER)
        return in_shell(binning, bead, a + 2 * place, b + 2 * place);
    Deposit deposit = {0, a[place]};
    if (binning->rule == BY_PLACE) {
        UNROLL for (int axis = 0; axis < 3; ++axis) deposit.bin +=
            (binning->corner[axis] + bead.at[axis]) * binning->leaps[axis];
        return deposit;
    }
    const double share = (a[place] - binning->low) / (binning->high - binning->low);
    deposit.bin = a[place] >= binning->low && a[place] <= binning->high
                      ? least((int)(share * binning->bins), binning->bins - 1)
                      : -1;
    deposit.term = 1;
    return deposit;
}

/// Only BY_WAVENUMBER reads `b`.
KERNEL void add_to_bins(Strands strands, Binning binning, GLOBAL const double* a,
                        GLOBAL const double* b, GLOBAL uwide* sums) {
    GLOBAL uwide* const copy = sums + (wide)(group_id() % binning.copies) * binning.bins * LIMBS;
    uwide own[LIMBS] = {0};
    wide held = 0;
    FOR_EACH_STRAND(number, strands) {
        FOR_EACH_BEAD(bead, strands, number) {
            const Deposit deposit = deposit_of(&binning, bead, packed_place(&strands, bead), a, b);
            if (deposit.bin < 0) continue;
            if (deposit.bin != held) hand_in_sums(copy + held * LIMBS, own, LIMBS);
            held = deposit.bin;
            add_to_limbs(own, binning.scale * deposit.term);
        }
    }
    hand_in_sums(copy + held * LIMBS, own, LIMBS);
}

#endif
