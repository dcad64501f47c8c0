// Central differences that reach REACH points to either side, and so have twice that order. The
// common divisors of their weights are in the Scales.
#ifndef WHORL_STENCIL_KERNELS_DIFFERENCES_H
#define WHORL_STENCIL_KERNELS_DIFFERENCES_H

#include "device/dialect/dialect.h"
#include "grid/weights.h"
#include "stencil/kernels/types.h"

/// The address space of the values that are differentiated.
#ifndef NEARBY
#define NEARBY GLOBAL
#endif

FUNCTION real number(Coefficient c) { return splat(BY_PRECISION(c.single, c.full)); }

/// Of the points `m` cells from the centre, in an entry of this kind. It is found by the compiler.
FUNCTION scalar weight_in(int kind, int m) {
    const scalar first[][LONGEST_REACH] = FIRST_WEIGHTS;
    const scalar second[][LONGEST_REACH] = SECOND_WEIGHTS;
    const scalar upwind[][LONGEST_REACH] = UPWIND_WEIGHTS;
    if (kind == FIRST) return first[REACH - 1][m - 1];
    return kind == UPWIND ? upwind[REACH - 1][m - 1] : second[REACH - 1][m - 1];
}

/// The values along an axis.
typedef struct {
    real at[2 * REACH + 1];
} Line;

/// Something for each distance from the centre, the nearest first.
typedef struct {
    real at[REACH];
} Arms;

FUNCTION Line line_through(NEARBY const scalar* centre, wide stride) {
    Line line;
    UNROLL for (int m = -REACH; m <= REACH; ++m) line.at[REACH + m] = load(centre + m * stride);
    return line;
}

FUNCTION Arms odd_part(const Line* line) {
    Arms arms;
    UNROLL for (int m = 1; m <= REACH; ++m) {
        arms.at[m - 1] = line->at[REACH + m] - line->at[REACH - m];
    }
    return arms;
}

FUNCTION Arms even_part(const Line* line) {
    Arms arms;
    UNROLL for (int m = 1; m <= REACH; ++m) {
        arms.at[m - 1] = line->at[REACH + m] + line->at[REACH - m];
    }
    return arms;
}

/// Its weight is mostly 1, so it costs nothing.
FUNCTION real outermost(int kind, Arms arms) { return weight_in(kind, REACH) * arms.at[REACH - 1]; }

FUNCTION real plus_inner_arms(real sum, int kind, Arms arms) {
    UNROLL for (int m = REACH - 1; m > 0; --m) sum = fma(weight_in(kind, m), arms.at[m - 1], sum);
    return sum;
}

FUNCTION real even_difference(const Line* line, int kind) {
    scalar of_centre = 0;
    UNROLL for (int m = 1; m <= REACH; ++m) of_centre -= 2 * weight_in(kind, m);
    const Arms even = even_part(line);
    return plus_inner_arms(fma(of_centre, line->at[REACH], outermost(kind, even)), kind, even);
}

FUNCTION real first_derivative(const Line* line, const Scales* scales, int axis) {
    const Arms odd = odd_part(line);
    return plus_inner_arms(outermost(FIRST, odd), FIRST, odd) * number(scales->first[axis]);
}

FUNCTION real second_derivative(const Line* line, const Scales* scales, int axis) {
    return even_difference(line, SECOND) * number(scales->second[axis]);
}

/// What upwinding adds to a central first derivative: at sixth order, h^5 / 60 times the sixth one.
FUNCTION real upwind_correction(const Line* line, const Scales* scales, int axis) {
    return even_difference(line, UPWIND) * number(scales->first[axis]);
}

// A mixed difference takes the two diagonals: the odd parts along one axis, in the rows so far
// ahead and behind along the other. It is summed in instalments, in the order in which a march
// meets them if it looks only at its own row and the farthest ahead.
typedef struct {
    real due[REACH];  ///< in one row, in two, and so on
} Instalments;

FUNCTION Instalments no_instalments(void) {
    Instalments sums;
    UNROLL for (int n = 0; n < REACH; ++n) sums.due[n] = splat(0);
    return sums;
}

/// Moves one row on, and returns the difference that has become complete.
FUNCTION real pay_instalments(Instalments* sums, Arms behind, Arms ahead) {
    const real complete = sums->due[0] + outermost(MIXED, ahead);
    UNROLL for (int n = 1; n < REACH; ++n) {
        const real later = fma(weight_in(MIXED, REACH - n), ahead.at[REACH - n - 1], sums->due[n]);
        sums->due[n - 1] = fma(-weight_in(MIXED, n), behind.at[n - 1], later);
    }
    sums->due[REACH - 1] = -outermost(MIXED, behind);
    return complete;
}

/// All instalments at once, from the lines along b + a and b - a. Of each round the compiler keeps
/// only what reaches the last.
FUNCTION real mixed_difference(const Line* with_a, const Line* against_a) {
    Arms behind;
    Arms ahead;
    UNROLL for (int m = 1; m <= REACH; ++m) {
        behind.at[m - 1] = against_a->at[REACH - m] - with_a->at[REACH - m];
        ahead.at[m - 1] = with_a->at[REACH + m] - against_a->at[REACH + m];
    }
    Instalments sums = no_instalments();
    UNROLL for (int round = 0; round < REACH; ++round) pay_instalments(&sums, behind, ahead);
    return pay_instalments(&sums, behind, ahead);
}

#endif
