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

#if LANES > 1
/// A core is bound by the lines that it waits for. So it sends for those of the next row, which
/// lies so many bytes on, and writes whole lines without reading them.
FUNCTION void stream_row(char* to, const char* from, wide bytes, wide to_next, wide from_next) {
    constexpr wide line = 64;
    for (wide n = 0; n < bytes; n += line) prefetch((const scalar*)(from + from_next + n));
    prefetch((const scalar*)(to + to_next));
    prefetch((const scalar*)(to + to_next + bytes - 1));
    wide done = -(wide)to & (line - 1);
    const wide end = done + (bytes - done) / line * line;
    __builtin_memcpy(to, from, done);
    for (real values; done < end; done += sizeof values) {
        __builtin_memcpy(&values, from + done, sizeof values);
        stream((scalar*)(to + done), values);
    }
    __builtin_memcpy(to + end, from + end, bytes - end);
}
#endif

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
#if LANES > 1
            if (bundle.streams) {
                const wide size = is_single ? sizeof(float) : sizeof(double);
                const wide bytes = size * bundle.width;
                const wide slot = size * (wide)strides.slot;
                char* const packed = (char*)message + size * at;
                char* const spread = (char*)array + size * place;
                packs ? stream_row(packed, spread, bytes, bytes, slot)
                      : stream_row(spread, packed, bytes, slot, bytes);
                continue;
            }
#endif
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
