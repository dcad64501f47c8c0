// Copies some points of a field into a packed array, for a screen.
#include "grid/kernels/picking.h"

KERNEL void sample_field(Picks picks, int is_single, GLOBAL const void* from, GLOBAL float* to) {
    if (is_single) {
        PICK_EACH(picks, place, ((GLOBAL const float*)from)[place], to)
    } else {
        PICK_EACH(picks, place, ((GLOBAL const double*)from)[place], to)
    }
}
