// Fetches the few grains in a part of space, and changes their groups, between two steps.
#include "grains/kernels/marks.h"
#include "neighbors/kernels/nearest.h"

/// The own grains of a group within `bounds`, in no order. Adds their number to `total`; if that
/// exceeds `room`, the host makes more and asks again.
KERNEL void find_grains(Territory bounds, uint group, wide count, uint pitch,
                        GLOBAL const Quad* state, GLOBAL const SphereTag* tags, uint room,
                        GLOBAL Traveller* found, GLOBAL uint* total) {
    FOR_EACH_POINT (i, count) {
        if (!is_within(bounds, state[i]) || !is_own(state, pitch, i)) continue;
        if ((marks_of(state, pitch, i)[0] & group) == 0) continue;
        const uint at = fetch_add(total, 1U);
        if (at >= room) continue;
        UNROLL for (int plane = 0; plane < GRAIN_PLANES; ++plane) {
            found[at].planes[plane] = state[plane * (wide)pitch + i];
        }
        found[at].tag = tags[i];
        found[at].slot = (uint)i;
    }
}

/// A change is a slot and its groups. A grain in no group becomes absent, like one that is lost.
KERNEL void set_groups(wide count, uint pitch, GLOBAL const uint* changes, GLOBAL Quad* state,
                       GLOBAL SphereTag* tags) {
    FOR_EACH_POINT (n, count) {
        const uint i = changes[2 * n];
        const uint groups = changes[2 * n + 1];
        GLOBAL uint* marks = marks_of(state, pitch, i);
        marks[0] = tags[i].groups = groups;
        if (groups != 0) continue;
        marks[1] = 0;
        make_absent(state + i);
    }
}
