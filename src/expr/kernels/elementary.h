// The elementary functions, with the same bits everywhere, which the libraries' own would not give.
// They are right to a few ulp. A power loses as many as the logarithm of its result.
#ifndef WHORL_EXPR_KERNELS_ELEMENTARY_H
#define WHORL_EXPR_KERNELS_ELEMENTARY_H

#include "device/kernels/exponential.h"

/// From here on every number is whole.
#define ALL_WHOLE BY_PRECISION(0x1p23F, 0x1p52)
#define QUARTER_TURN SCALAR(1.5707963267948966)

FUNCTION real truth(mask condition) { return condition ? splat(1) : splat(0); }
FUNCTION real infinite(void) { return splat(SCALAR(INFINITY)); }
FUNCTION real undefined(void) { return infinite() + -infinite(); }
FUNCTION real with_sign_of(real x, real magnitude) { return x < 0 ? -magnitude : magnitude; }

FUNCTION real nearest_whole(real x) {
    return fabs(x) < ALL_WHOLE ? with_sign_of(x, (fabs(x) + ALL_WHOLE) - ALL_WHOLE) : x;
}

FUNCTION real floor_of(real x) { return nearest_whole(x) - truth(nearest_whole(x) > x); }

FUNCTION mask is_odd(real whole) { return 2 * nearest_whole(SCALAR(0.5) * whole) != whole; }

FUNCTION real unbounded_exponential(real x) {
    const scalar widest = WIDEST_EXPONENT;
    return fabs(x) > widest ? (x > 0 ? infinite() : splat(0)) : exponential(x);
}

/// s/3 + s^2/5 + ..., for |s| < 0.04: what atanh(x)/x has beyond 1 if s = x^2, or atan if -x^2.
FUNCTION real inverse_tangent_series(real s) {
    real series = splat(0);
    UNROLL for (int n = BY_PRECISION(11, 23); n > 1; n -= 2) series =
        (series + SCALAR(1.0 / n)) * s;
    return series;
}

/// 1/first! + s/(first + 2)! + ..., for |s| <= 1.
FUNCTION real factorial_series(real s, int first) {
    const int last = first + BY_PRECISION(8, 16);
    double factorial = 1;
    UNROLL for (int n = 2; n <= last; ++n) factorial *= n;
    real series = splat(SCALAR(1 / factorial));
    UNROLL for (int n = last; n > first; n -= 2) {
        factorial /= n * (n - 1);
        series = fma(series, s, splat(SCALAR(1 / factorial)));
    }
    return series;
}

FUNCTION real logarithm(real x) {
    // This moves both ends of the range inwards.
    const real normal = x * (x < 1 ? splat(SCALAR(0x1p60)) : splat(SCALAR(0x1p-60)));
    const real exponent = exponent_of(normal * SCALAR(1.4142135623730951));
    const real near_one = normal * low_bits_as_exponent(EXPONENT_SHIFT - exponent);
    const real halvings = exponent + (x < 1 ? splat(-60) : splat(60));
    const real ratio = (near_one - 1) / (near_one + 1);
    const real small = fma(2 * ratio, inverse_tangent_series(ratio * ratio), 2 * ratio);
    const real found = fma(halvings, splat(LN_2), fma(halvings, splat(REST_OF_LN_2), small));
    return x > 0 ? (x < infinite() ? found : x) : (x == 0 ? -infinite() : undefined());
}

FUNCTION real power_of(real x, real y) {
    const real magnitude = unbounded_exponential(y * logarithm(fabs(x)));
    const real of_negative =
        nearest_whole(y) != y ? undefined() : (is_odd(y) ? -magnitude : magnitude);
    return y == 0 ? splat(1) : (x < 0 ? of_negative : magnitude);
}

/// sin(x + quarters * pi/2). It is NaN where the numbers lie too far apart to tell angles.
FUNCTION real turned_sine(real x, scalar quarters) {
    const real turns = nearest_whole(x * SCALAR(0.6366197723675814));
    real r = fma(turns, splat(-QUARTER_TURN), x);
    r = fma(turns, splat(BY_PRECISION(4.371139e-8F, -6.123233995736766e-17)), r);
    r = fma(turns, splat(BY_PRECISION(1.7151245e-15F, 1.4973849048591698e-33)), r);
    const real s = -(r * r);
    const real quadrant = turns + quarters;
    const real value = is_odd(quadrant) ? fma(s, factorial_series(s, 2), splat(1))
                                        : fma(r * s, factorial_series(s, 3), r);
    const real turned = is_odd(floor_of(SCALAR(0.5) * quadrant)) ? -value : value;
    return fabs(x) < ALL_WHOLE / 4 ? turned : undefined();
}

/// From the x axis to (x, y).
FUNCTION real angle_of(real y, real x) {
    const mask is_steep = fabs(y) > fabs(x);
    real slope = (is_steep ? fabs(x) : fabs(y)) / (is_steep ? fabs(y) : fabs(x));
    slope = fabs(y) == fabs(x) ? truth(x != 0) : slope;
    // Each round halves the angle.
    UNROLL for (int round = 0; round < 2; ++round) {
        slope = slope / (1 + square_root(fma(slope, slope, splat(1))));
    }
    real angle = 4 * fma(slope, inverse_tangent_series(-(slope * slope)), slope);
    angle = is_steep ? QUARTER_TURN - angle : angle;
    return with_sign_of(y, x < 0 ? 2 * QUARTER_TURN - angle : angle);
}

FUNCTION real hyperbolic_sine(real x) {
    const real rising = unbounded_exponential(fabs(x));
    return fabs(x) < 1 ? fma(x * (x * x), factorial_series(x * x, 3), x)
                       : with_sign_of(x, SCALAR(0.5) * (rising - 1 / rising));
}

FUNCTION real hyperbolic_cosine(real x) {
    const real rising = unbounded_exponential(fabs(x));
    return SCALAR(0.5) * (rising + 1 / rising);
}

FUNCTION real hyperbolic_tangent(real x) {
    return fabs(x) > 20 ? with_sign_of(x, splat(1)) : hyperbolic_sine(x) / hyperbolic_cosine(x);
}

#endif
