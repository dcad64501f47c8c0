// Packs the points of a halo into a message, and unpacks them. A group takes one bundle.
#include "device/dialect/integers.h"
#include "grid/halo_layout.h"

FUNCTION void copy_number(GLOBAL void* to, wide at, GLOBAL const void* from, wide place,
                          bool is_single) {
    if (is_single) {
        ((GLOBAL float*)to)[at] = ((GLOBAL const float*)from)[place];
    } else {
        ((GLOBAL double*)to)[at] = ((GLOBAL const double*)from)[place];
    }
}

FUNCTION void move_bundle(Strides strides, Bundle bundle, int first_slot, int slots, bool is_single,
                          bool packs, GLOBAL void* array, GLOBAL void* message) {
    // A GPU's items take several short rows side by side.
    const int abreast = least(GROUP_SIZE, bundle.width);
    const int rows_at_once = GROUP_SIZE / abreast;
    if (item_id() >= abreast * rows_at_once) return;
    const int rows = bundle.height * slots;
    for (int k = 0; k < bundle.depth; ++k) {
        for (int row = item_id() / abreast; row < rows; row += rows_at_once) {
            const wide place = (wide)bundle.first + k * (wide)strides.plane +
                               row / slots * (wide)strides.row +
                               (first_slot + row % slots) * (wide)strides.slot;
            const wide at = (wide)bundle.before * slots + ((wide)k * rows + row) * bundle.width;
            for (int i = item_id() % abreast; i < bundle.width; i += GROUP_SIZE) {
                if (packs) {
                    copy_number(message, at + i, array, place + i, is_single);
                } else {
                    copy_number(array, place + i, message, at + i, is_single);
                }
            }
        }
    }
}

/// It writes to one of `array` and `message`.
KERNEL void move_halo(Strides strides, GLOBAL const Bundle* bundles, int first_bundle,
                      int first_slot, int slots, int is_single, int packs, GLOBAL const void* array,
                      GLOBAL const void* message) {
    // As constants, these leave plain copies in the innermost loop.
    UNROLL for (int way = 0; way < 4; ++way) {
        if (way != 2 * is_single + packs) continue;
        move_bundle(strides, bundles[first_bundle + group_id()], first_slot, slots, way >= 2,
                    way % 2 == 1, (GLOBAL void*)array, (GLOBAL void*)message);
    }
}
