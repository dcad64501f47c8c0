#ifndef WHORL_DEVICE_KERNELS_ORDERLESS_H
#define WHORL_DEVICE_KERNELS_ORDERLESS_H

#include "device/dialect/integers.h"
#include "device/orderless.h"

#define DIGIT_BASE ((double)(1 << DIGIT_BITS))

/// It begins at 2^-230, so what is below 2^-299 counts as zero.
FUNCTION OrderlessSum empty_sum() {
    const OrderlessSum sum = {{0, 0, 0, 0}, 0x1p-230};
    return sum;
}

FUNCTION void raise_weight(OrderlessSum* sum) {
    UNROLL for (int n = SUM_DIGITS - 1; n > 0; --n) sum->digits[n] = sum->digits[n - 1];
    sum->digits[0] = 0;
    sum->weight *= DIGIT_BASE;
}

/// A term that is not finite makes the weight infinite, and the sum NaN.
FUNCTION void add_term(OrderlessSum* sum, double term) {
    while (!(term < sum->weight * DIGIT_BASE && -term < sum->weight * DIGIT_BASE)) {
        if (sum->weight == INFINITY) return;
        raise_weight(sum);
    }
    double rest = term / sum->weight;
    UNROLL for (int n = 0; n < SUM_DIGITS; ++n) {
        const double digit = (int)rest;
        sum->digits[n] += digit;
        rest = (rest - digit) * DIGIT_BASE;
    }
}

FUNCTION OrderlessSum merged_sums(OrderlessSum a, OrderlessSum b) {
    while (a.weight < b.weight) raise_weight(&a);
    while (b.weight < a.weight) raise_weight(&b);
    UNROLL for (int n = 0; n < SUM_DIGITS; ++n) a.digits[n] += b.digits[n];
    return a;
}

FUNCTION double value_of_sum(OrderlessSum sum) {
    double value = 0;
    UNROLL for (int n = SUM_DIGITS - 1; n >= 0; --n) value = value / DIGIT_BASE + sum.digits[n];
    return sum.weight == INFINITY ? sum.weight - INFINITY : value * sum.weight;
}

#endif
