// What passes between the ranks: whole grains and the ghosts' tags at a rebuild, and the ghosts'
// state then and after each step.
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

KERNEL void dismiss_ghosts(wide count, GLOBAL Quad* state) {
    FOR_EACH_POINT (i, count) make_absent(state + i);
}

/// The new ghosts take the slots from `first` on.
KERNEL void seat_ghosts(wide count, wide sent, uint first, GLOBAL const SphereTag* theirs,
                        GLOBAL SphereTag* tags, GLOBAL uint* slots, GLOBAL uint* order) {
    FOR_EACH_POINT (n, count) {
        SphereTag tag = theirs[n];
        tag.id |= PASSIVE_SPHERE;
        tags[first + n] = tag;
        slots[sent + n] = first + (uint)n;
        order[n] = (uint)n;
    }
}

/// The slots follow the sort. Only a grain that is another rank's ghost can have ghosts among its
/// partners, so the first `sent` make the rim. The others, the ghosts, now have the first slots.
KERNEL void follow_sort(wide count, wide sent, GLOBAL const uint* destinations, GLOBAL uint* slots,
                        GLOBAL uint* rim, GLOBAL uint* order) {
    FOR_EACH_POINT (n, count) {
        const uint to = destinations[slots[n]];
        slots[n] = to;
        if (n < sent) {
            publish(rim + to / SPHERE_PADDING, 1U);
        } else {
            order[to] = (uint)(n - sent);
        }
    }
}

/// In place of two copies, each of which would wait for the device.
KERNEL void post_beat(GLOBAL Beat* beat, GLOBAL Beat* tray) {
    if (item_id() != 0) return;
    const Beat blank = {0, 0, 0};
    *tray = *beat;
    *beat = blank;
}

/// A core would otherwise wait for each of these scattered lines.
enum { GRAINS_AHEAD = 16 };

FUNCTION double ghost_marks(double marks, uint frozen) {
    union {
        double all;
        uint words[2];
    } ghost = {marks};
    ghost.words[0] = GHOST_GROUPS(ghost.words[0], frozen);
    ghost.words[1] = 0;
    return ghost.all;
}

// These move the grains of a message from `first` to before `end`.

KERNEL void pack_ghosts(wide first, wide end, uint pitch, uint frozen, int streams,
                        GLOBAL const uint* slots, GLOBAL const Quad* state,
                        GLOBAL const void* message) {
    FOR_EACH_POINT (k, end - first) {
        const wide n = first + k;
        UNROLL for (int plane = 0; plane < GRAIN_PLANES; ++plane) {
            GLOBAL const Quad* quads = state + plane * (wide)pitch;
            if (GROUP_SIZE == 1 && n + GRAINS_AHEAD < end) {
                prefetch(&quads[slots[n + GRAINS_AHEAD]].x);
            }
            Quad quad = quads[slots[n]];
            if (plane == SPIN_PLANE) quad.w = ghost_marks(quad.w, frozen);
            put_quad((GLOBAL Quad*)message + n * GRAIN_PLANES + plane, quad, streams != 0);
        }
    }
}

/// It goes through all `count` ghosts in their `order`, so that a core writes whole lines.
KERNEL void unpack_ghosts(wide first, wide end, wide count, wide sent, uint pitch, int streams,
                          GLOBAL const uint* slots, GLOBAL const uint* order,
                          GLOBAL const void* message, GLOBAL Quad* state) {
    GLOBAL const Quad* quads = (GLOBAL const Quad*)message;
    FOR_EACH_POINT (k, count) {
        const wide n = order[k];
        if (n < first || n >= end) continue;
        if (GROUP_SIZE == 1 && k + GRAINS_AHEAD < count) {
            GLOBAL const Quad* coming = quads + order[k + GRAINS_AHEAD] * (wide)GRAIN_PLANES;
            prefetch(&coming[0].x);
            prefetch(&coming[GRAIN_PLANES - 1].x);
        }
        UNROLL for (int plane = 0; plane < GRAIN_PLANES; ++plane) {
            put_quad(state + plane * (wide)pitch + slots[sent + n], quads[n * GRAIN_PLANES + plane],
                     streams != 0);
        }
    }
}
