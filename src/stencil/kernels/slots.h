// A model's switches may leave fields out. This follows its `is_stored`.
#ifndef WHORL_STENCIL_KERNELS_SLOTS_H
#define WHORL_STENCIL_KERNELS_SLOTS_H

#include "stencil/kernels/point.h"

FUNCTION int slot_of(const Model* model, int field) {
    int slot = 0;
    UNROLL for (int below = 0; below < FIELD_COUNT; ++below) {
        slot += below < field && is_stored(model, below) ? 1 : 0;
    }
    return slot;
}

#endif
