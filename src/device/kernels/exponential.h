#ifndef WHORL_DEVICE_KERNELS_EXPONENTIAL_H
#define WHORL_DEVICE_KERNELS_EXPONENTIAL_H

#include "device/dialect/dialect.h"

/// e^x is a normal number if |x| is no more than this.
#define WIDEST_EXPONENT BY_PRECISION(87, 708)

/// Adding this rounds to an integer, and leaves it in the low bits with the exponent's bias.
#define EXPONENT_SHIFT (BY_PRECISION(0x1.8p23F + 127, 0x1.8p52 + 1023))
#define LN_2 SCALAR(0.6931471805599453)
#define REST_OF_LN_2 BY_PRECISION(-1.9046543e-9F, 2.3190468138462996e-17)

/// e^x within 2 ulp, with the same bits everywhere, which the libraries' own would not give.
/// Beyond the range of normal numbers it stays at their ends; a NaN stays one.
FUNCTION real exponential(real x) {
    const scalar widest = WIDEST_EXPONENT;
    x = smaller(splat(widest), larger(splat(-widest), x));

    const scalar shift = EXPONENT_SHIFT;
    const real shifted = fma(x, SCALAR(1.4426950408889634), shift);
    const real halvings = shifted - shift;
    const real r = fma(halvings, -REST_OF_LN_2, fma(halvings, -LN_2, x));

    const int degree = BY_PRECISION(7, 12);
    double factorial = BY_PRECISION(5040, 479001600);
    real series = splat(SCALAR(1 / factorial));
    UNROLL for (int n = degree; n > 0; --n) {
        factorial /= n;
        series = fma(series, r, SCALAR(1 / factorial));
    }
    return series * low_bits_as_exponent(shifted);
}

#endif
