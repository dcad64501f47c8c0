// What passes between the ranks: whole grains at a rebuild, and the ghosts' state after each step.
#include "device/dialect/quads.h"
#include "grains/kernels/marks.h"
#include "grid/volume_layout.h"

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

KERNEL void pack_ghosts(wide count, uint pitch, GLOBAL const uint* slots, GLOBAL const Quad* state,
                        GLOBAL Storage* message) {
    FOR_EACH_POINT (n, count * GRAIN_PLANES) {
        copy_quad((GLOBAL Quad*)message + n,
                  state + n % GRAIN_PLANES * (wide)pitch + slots[n / GRAIN_PLANES]);
    }
}

KERNEL void unpack_ghosts(wide count, wide sent, uint pitch, uint frozen, GLOBAL const uint* slots,
                          GLOBAL const Storage* message, GLOBAL Quad* state) {
    FOR_EACH_POINT (n, count * GRAIN_PLANES) {
        const uint i = slots[sent + n / GRAIN_PLANES];
        copy_quad(state + n % GRAIN_PLANES * (wide)pitch + i, (GLOBAL const Quad*)message + n);
        if (n % GRAIN_PLANES != SPIN_PLANE) continue;
        GLOBAL uint* marks = marks_of(state, pitch, i);
        marks[0] = GHOST_GROUPS(marks[0], frozen);
        marks[1] = 0;
    }
}
