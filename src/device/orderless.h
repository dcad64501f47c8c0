// For host and kernels alike.
#ifndef WHORL_DEVICE_ORDERLESS_H
#define WHORL_DEVICE_ORDERLESS_H

/// A sum that does not depend on the order of its terms, up to 2^30 of them. Each term is cut into
/// digits at fixed powers of two, and the highest places that any term has reached are summed
/// exactly. They hold at least 69 bits of the largest term. kernels/orderless.h has the operations.
enum { SUM_DIGITS = 4, DIGIT_BITS = 23 };
typedef struct {
    double digits[SUM_DIGITS];  // NOLINT(modernize-avoid-c-arrays): OpenCL C has no other
    double weight;              ///< of the first and highest digit
} OrderlessSum;

#endif
