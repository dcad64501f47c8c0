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
                        GLOBAL SphereTag* tags, GLOBAL uint* slots) {
    FOR_EACH_POINT (n, count) {
        SphereTag tag = theirs[n];
        tag.id |= PASSIVE_SPHERE;
        tags[first + n] = tag;
        slots[sent + n] = first + (uint)n;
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

/// In place of two copies, each of which would wait for the device.
KERNEL void post_beat(GLOBAL Beat* beat, GLOBAL Beat* tray) {
    if (item_id() != 0) return;
    const Beat blank = {0, 0, 0};
    *tray = *beat;
    *beat = blank;
}

/// A core would otherwise wait for each of these scattered lines.
enum { GRAINS_AHEAD = 32 };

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

/// The ghosts of a message lie too scattered for whole lines, so nothing is streamed here.
KERNEL void unpack_ghosts(wide first, wide end, wide sent, uint pitch, GLOBAL const uint* slots,
                          GLOBAL const void* message, GLOBAL Quad* state) {
    FOR_EACH_POINT (k, end - first) {
        const wide n = first + k;
        GLOBAL const Quad* own = (GLOBAL const Quad*)message + n * GRAIN_PLANES;
        UNROLL for (int plane = 0; plane < GRAIN_PLANES; ++plane) {
            GLOBAL Quad* quads = state + plane * (wide)pitch;
            if (GROUP_SIZE == 1 && n + GRAINS_AHEAD < end) {
                prefetch(&own[(wide)GRAINS_AHEAD * GRAIN_PLANES + plane].x);
                prefetch(&quads[slots[sent + n + GRAINS_AHEAD]].x);
            }
            copy_quad(quads + slots[sent + n], own + plane);
        }
    }
}
