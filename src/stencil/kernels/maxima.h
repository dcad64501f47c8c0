#ifndef WHORL_STENCIL_KERNELS_MAXIMA_H
#define WHORL_STENCIL_KERNELS_MAXIMA_H

#include "device/dialect/dialect.h"

FUNCTION double greater(double a, double b) { return a > b ? a : b; }

/// Valid in item 0. `scratch` holds GROUP_SIZE numbers.
FUNCTION double group_max(double value, LOCAL double* scratch) {
    FOLD_OVER_GROUP(value, scratch, greater)
    return value;
}

/// Of one of the `measures` that each of `count` groups has left. Valid in item 0.
FUNCTION double max_of_groups(GLOBAL const double* first, int count, int measures,
                              LOCAL double* scratch) {
    double most = -(double)INFINITY;
    for (int n = item_id(); n < count; n += GROUP_SIZE) most = greater(most, first[n * measures]);
    return group_max(most, scratch);
}

#endif
