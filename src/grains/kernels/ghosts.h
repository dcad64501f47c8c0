// What passes between the ranks: whole grains at a rebuild, and the ghosts' state after each step.
#include "device/dialect/quads.h"
#include "grains/kernels/marks.h"

KERNEL void put_grains(wide count, uint pitch, GLOBAL const Traveller* grains, GLOBAL Quad* state,
                       GLOBAL SphereTag* tags) {
    FOR_EACH_POINT (n, count) {
        const uint i = grains[n].slot;
        UNROLL for (int plane = 0; plane < GRAIN_PLANES; ++plane) {
            state[plane * (wide)pitch + i] = grains[n].planes[plane];
        }
        tags[i] = grains[n].tag;
    }
}

/// The slots follow the sort. Only a grain that is another rank's ghost can have ghosts among its
/// partners, so the first `sent` make the rim.
KERNEL void follow_sort(wide count, wide sent, GLOBAL const uint* destinations, GLOBAL uint* slots,
                        GLOBAL uint* rim) {
    FOR_EACH_POINT (n, count) {
        const uint to = destinations[slots[n]];
        slots[n] = to;
        if (n < sent) publish(rim + to / SPHERE_PADDING, 1U);
    }
}

// In place of copies, each of which would wait for the device.

KERNEL void open_beats(Beat last, GLOBAL Beat* beats) {
    if (item_id() != 0) return;
    const Beat blank = {0, 0, 0};
    beats[0] = last;
    beats[1] = blank;
}

KERNEL void post_beat(GLOBAL const Beat* beats, GLOBAL Beat* tray) {
    if (item_id() == 0) *tray = beats[1];
}

enum { GRAINS_AHEAD = 16 };

/// Of value n of the message. A core would otherwise wait for each of these scattered lines.
FUNCTION wide place_in_state(wide n, wide end, uint pitch, GLOBAL const uint* slots,
                             GLOBAL const Quad* state) {
    const wide plane = n % GRAIN_PLANES * (wide)pitch;
    if (GROUP_SIZE == 1 && n / GRAIN_PLANES + GRAINS_AHEAD < end) {
        prefetch((GLOBAL const scalar*)(state + plane + slots[n / GRAIN_PLANES + GRAINS_AHEAD]));
    }
    return plane + slots[n / GRAIN_PLANES];
}

// These take `count` grains of the message, from `first` on.

KERNEL void pack_ghosts(wide first, wide count, uint pitch, GLOBAL const uint* slots,
                        GLOBAL const Quad* state, GLOBAL const void* message) {
    FOR_EACH_POINT (k, count * GRAIN_PLANES) {
        const wide n = first * GRAIN_PLANES + k;
        copy_quad((GLOBAL Quad*)message + n,
                  state + place_in_state(n, first + count, pitch, slots, state));
    }
}

KERNEL void unpack_ghosts(wide first, wide count, wide sent, uint pitch, uint frozen,
                          GLOBAL const uint* slots, GLOBAL const void* message,
                          GLOBAL Quad* state) {
    FOR_EACH_POINT (k, count * GRAIN_PLANES) {
        const wide n = first * GRAIN_PLANES + k;
        copy_quad(state + place_in_state(n, first + count, pitch, slots + sent, state),
                  (GLOBAL const Quad*)message + n);
        if (n % GRAIN_PLANES != SPIN_PLANE) continue;
        GLOBAL uint* marks = marks_of(state, pitch, slots[sent + n / GRAIN_PLANES]);
        marks[0] = GHOST_GROUPS(marks[0], frozen);
        marks[1] = 0;
    }
}
