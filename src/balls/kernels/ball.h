#ifndef WHORL_BALLS_KERNELS_BALL_H
#define WHORL_BALLS_KERNELS_BALL_H

#include "balls/kernels/types.h"
#include "neighbors/kernels/share.h"

/// One sector of a GPU's cache in single precision, and one line of a CPU's in double.
typedef struct __attribute__((aligned(16))) {
    scalar x, y, radius, id, vx, vy, collisions, virial;
} Ball;

#define BALLS(state) ((GLOBAL Ball*)(state))
#define CONST_BALLS(state) ((GLOBAL const Ball*)(state))

FUNCTION scalar magnitude(scalar x) { return lane(fabs(splat(x)), 0); }
FUNCTION scalar cubed(scalar x) { return x * x * x; }
FUNCTION scalar squared_norm(scalar x, scalar y) { return x * x + y * y; }
/// Correctly rounded in either precision.
FUNCTION scalar root_of(scalar x) { return (scalar)square_root((double)x); }

#endif
