#ifndef WHORL_GRAINS_KERNELS_MARKS_H
#define WHORL_GRAINS_KERNELS_MARKS_H

#include "grains/kernels/types.h"
#include "neighbors/kernels/share.h"

/// The marks of a grain, as two words.
FUNCTION GLOBAL uint* marks_of(GLOBAL const Quad* state, uint pitch, wide i) {
    return (GLOBAL uint*)&state[SPIN_PLANE * (wide)pitch + i].w;
}

/// All bits set are a NaN.
FUNCTION void make_absent(GLOBAL Quad* place) { *(GLOBAL wide*)&place->w = -1; }

/// Neither a ghost nor absent.
FUNCTION bool is_own(GLOBAL const Quad* state, uint pitch, wide i) {
    return (marks_of(state, pitch, i)[0] & GROUP_ALL) != 0;
}

#endif
