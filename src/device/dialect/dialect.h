// The language of Whorl's kernels: the common subset of C++, CUDA and OpenCL C 1.2.
//
// A kernel runs as groups of GROUP_SIZE items, and an item computes LANES neighbouring points at
// once. A GPU has many items of one lane; a CPU has one item of many lanes. Each prelude supplies:
//
//   real, mask            LANES scalars, and the result of comparing them; `mask ? a : b` selects
//   wide                  a 64-bit integer
//   KERNEL, FUNCTION      the qualifiers of an entry point and of an inlined function
//   LARGE_FUNCTION         that of a large one, which a CPU calls rather than compile it twice
//   GLOBAL, LOCAL         pointers into device memory and into a GROUP_ARRAY
//   item_id, group_id, group_count, sync_group
//   sync_group_and_buffers   also shows the group what its items have written to buffers
//   splat, load, store, stream, prefetch, lane, with_lane, lane_numbers, any_lane, lanes_below
//   fma, fabs, reciprocal, square_root, nearer_zero, same_sign, exponent_of, low_bits_as_exponent
//
// A scalar is a double, or a float in a module that defines SINGLE_PRECISION.
//
// Every operation is correctly rounded and nothing is contracted, so all back ends agree to the
// bit.
#ifndef WHORL_DEVICE_DIALECT_DIALECT_H
#define WHORL_DEVICE_DIALECT_DIALECT_H

#ifdef SINGLE_PRECISION
#define BY_PRECISION(single, full) single
#else
#define BY_PRECISION(single, full) full
#endif
typedef BY_PRECISION(float, double) scalar;

/// A constant that does not draw single precision into double.
#define SCALAR(value) ((scalar)(value))

#if defined(WHORL_CUDA)
#include "device/dialect/cuda.h"
#elif defined(WHORL_OPENCL)
#include "device/dialect/opencl.h"
#else
#include "device/dialect/cpu.h"
#endif

/// These give `b` if either is NaN.
FUNCTION real larger(real a, real b) { return a > b ? a : b; }
FUNCTION real smaller(real a, real b) { return a < b ? a : b; }

FUNCTION int least(int a, int b) { return a < b ? a : b; }
FUNCTION int greatest(int a, int b) { return a > b ? a : b; }
FUNCTION int clamped(int value, int low, int high) { return least(greatest(value, low), high); }

/// Folds every item's `value` into item 0's, in a tree. `scratch` holds GROUP_SIZE values.
#define FOLD_OVER_GROUP(value, scratch, combine)                             \
    sync_group();                                                            \
    (scratch)[item_id()] = (value);                                          \
    for (int left = GROUP_SIZE; left > 1; left = (left + 1) / 2) {           \
        sync_group();                                                        \
        if (item_id() < left / 2) {                                          \
            (value) = combine(value, (scratch)[item_id() + (left + 1) / 2]); \
            (scratch)[item_id()] = (value);                                  \
        }                                                                    \
    }

FUNCTION double lane_max(real value) {
    scalar most = lane(value, 0);
    for (int k = 1; k < LANES; ++k) most = lane(value, k) > most ? lane(value, k) : most;
    return most;
}

FUNCTION double lane_sum(real value) {
    double sum = 0.0;
    for (int k = 0; k < LANES; ++k) sum += lane(value, k);
    return sum;
}

#endif
