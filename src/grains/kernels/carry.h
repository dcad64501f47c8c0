// Takes grains and the springs of their contacts through a rebuild of the lists.
#include "grains/kernels/marks.h"
#include "neighbors/kernels/nearest.h"

FUNCTION bool is_own_outside(Territory land, GLOBAL const Quad* state, uint pitch, uint i) {
    return !is_within(land, state[i]) && is_own(state, pitch, i);
}

/// The own grains outside `core` whose id times `factor` is at most `limit`, in no order. Adds
/// their number to `total`; if that exceeds `room`, the host makes more and asks again.
KERNEL void pick_grains(Territory core, uint factor, uint limit, wide count, uint pitch,
                        GLOBAL const Quad* state, GLOBAL const SphereTag* tags, uint room,
                        GLOBAL Traveller* picked, GLOBAL uint* total) {
    FOR_EACH_POINT (i, count) {
        if (tags[i].id * factor > limit || !is_own_outside(core, state, pitch, (uint)i)) continue;
        const uint at = fetch_add(total, 1U);
        if (at >= room) continue;
        UNROLL for (int plane = 0; plane < GRAIN_PLANES; ++plane) {
            picked[at].planes[plane] = state[plane * (wide)pitch + i];
        }
        picked[at].tag = tags[i];
        picked[at].slot = (uint)i;
    }
}

/// Likewise, all of them.
KERNEL void sight_grains(Territory core, wide count, uint pitch, GLOBAL const Quad* state,
                         GLOBAL const SphereTag* tags, uint room, GLOBAL Sighting* sighted,
                         GLOBAL uint* total) {
    FOR_EACH_POINT (i, count) {
        if (!is_own_outside(core, state, pitch, (uint)i)) continue;
        const uint at = fetch_add(total, 1U);
        const Sighting one = {{state[i].x, state[i].y, state[i].z}, tags[i], (uint)i, 0};
        if (at < room) sighted[at] = one;
    }
}

typedef struct {
    CarryShape shape;
    GLOBAL const Quad* state;
    GLOBAL const uint* firsts;
    GLOBAL const uint* slices;
    GLOBAL const uint* entries;
    GLOBAL const double* springs;
    GLOBAL const double* wall_springs;
    GLOBAL const WallRoom* rooms;
} OldLists;

/// A bit for each of up to 32 entries that touches a grain before `before`.
FUNCTION uint touches_before(GLOBAL const uint* list, int slice_bits, int length, uint before) {
    uint flags = 0;
    for (int k = 0; k < least(length, 32); ++k) {
        const uint entry = list[k << slice_bits];
        flags |= (entry & ENTRY_TOUCHES & (entry / ENTRY_UNIT < before)) << k;
    }
    return flags;
}

/// The triples of a pair follow each other.
FUNCTION void keep_pair(OldLists old, uint i, uint entry, uint at, GLOBAL KeptSpring* kept) {
    for (int n = 0; n < old.shape.kept_triples; ++n) {
        KeptSpring one = {{0, 0, 0}, i, entry / ENTRY_UNIT, (uint)n};
        GLOBAL const double* spring = old.springs + 3 * (old.shape.triples * (wide)at + n);
        UNROLL for (int axis = 0; axis < 3; ++axis) {
            if (n < old.shape.triples) one.spring[axis] = spring[axis];
        }
        kept[n] = one;
    }
}

/// Counts the springs that grain `i` answers for, and if it `writes`, puts them into `kept`. Of a
/// pair that is the later one, which is the smaller if their sizes differ much.
FUNCTION uint collect_springs(OldLists old, uint i, GLOBAL KeptSpring* kept, bool writes) {
    uint count = 0;
    const int slice_bits = old.shape.slice_bits;
    const uint end = old.shape.kept_triples > 0 ? old.firsts[i + 1] : 0;
    const uint before = old.shape.sides == BOTH_SIDES ? ~0U : i;
    GLOBAL const uint* list = old.entries + list_start(old.slices, slice_bits, i);
    for (uint first = old.firsts[i]; first < end; first += 32, list += 32 << slice_bits) {
        uint mine = touches_before(list, slice_bits, (int)(end - first), before);
        if (!writes) count += count_ones(mine) * old.shape.kept_triples;
        for (; writes && mine != 0; mine &= mine - 1, count += old.shape.kept_triples) {
            const int k = lowest_one(mine);
            keep_pair(old, i, list[k << slice_bits], first + k, kept + count);
        }
    }
    if (old.shape.kept_walls == 0) return count;
    const wide pitch = old.shape.wall_pitch;
    for (uint walls = marks_of(old.state, old.shape.pitch, i)[1] & old.shape.kept_walls; walls != 0;
         walls &= walls - 1) {
        const int slot = lowest_one(walls);
        const WallRoom its = old.rooms[slot];
        GLOBAL const double* spring = old.wall_springs + 3 * pitch * its.first + i;
        const int triples = its.points == 0 ? its.triples : TRIPLES_BEFORE_POINT(its, (int)*spring);
        for (int n = 0; n < triples; ++n, ++count, spring += 3 * pitch) {
            if (!writes) continue;
            const KeptSpring one = {{spring[0], spring[pitch], spring[2 * pitch]},
                                    i,
                                    (uint)(WALL_AS_OTHER + slot),
                                    (uint)n};
            kept[count] = one;
        }
    }
    return count;
}

/// Adds their number to `total`. If that exceeds `room`, the host makes more and asks again.
KERNEL void keep_springs(CarryShape shape, wide count, GLOBAL const Quad* state,
                         GLOBAL const uint* firsts, GLOBAL const uint* slices,
                         GLOBAL const uint* entries, GLOBAL const double* springs,
                         GLOBAL const double* wall_springs, GLOBAL const WallRoom* rooms, uint room,
                         GLOBAL KeptSpring* kept, GLOBAL uint* total) {
    GROUP_ARRAY(uint, share, 1);
    const OldLists old = {shape, state, firsts, slices, entries, springs, wall_springs, rooms};
    uint own = 0;
    FOR_EACH_POINT (i, count) own += collect_springs(old, (uint)i, kept, false);
    uint at = reserve_together(share, total, own);
    if (own == 0 || at + own > room) return;
    FOR_EACH_POINT (i, count) at += collect_springs(old, (uint)i, kept + at, true);
}

/// Of the kept springs, those of the own grains outside `land`, by ids. Counted like `pick_grains`.
KERNEL void name_springs(Territory land, wide count, uint pitch, GLOBAL const KeptSpring* kept,
                         GLOBAL const Quad* state, GLOBAL const SphereTag* tags, uint room,
                         GLOBAL KeptSpring* named, GLOBAL uint* total) {
    FOR_EACH_POINT (n, count) {
        KeptSpring one = kept[n];
        const bool is_wall = one.other >= WALL_AS_OTHER;
        if (!is_own_outside(land, state, pitch, one.grain) &&
            (is_wall || !is_own_outside(land, state, pitch, one.other))) {
            continue;
        }
        one.grain = tags[one.grain].id & ~PASSIVE_SPHERE;
        one.other =
            is_wall ? one.other - WALL_AS_OTHER + WALL_AS_ID : tags[one.other].id & ~PASSIVE_SPHERE;
        const uint at = fetch_add(total, 1U);
        if (at < room) named[at] = one;
    }
}

/// Of `count` grains `present` are. Both copies of the state need absent ones up to `padded`; the
/// first step passes them on to the other.
KERNEL void move_grains(CarryShape shape, wide count, wide present, wide padded,
                        GLOBAL const uint* destinations, GLOBAL const Quad* state,
                        GLOBAL const SphereTag* tags, GLOBAL Quad* moved,
                        GLOBAL SphereTag* moved_tags) {
    const wide pitch = shape.pitch;
    FOR_EACH_POINT (i, count) {
        const uint to = destinations[i];
        if (to >= present) continue;
        UNROLL for (int plane = 0; plane < GRAIN_PLANES; ++plane) {
            copy_quad(moved + plane * pitch + to, state + plane * pitch + i);
        }
        marks_of(moved, shape.pitch, to)[1] = 0;  // until its walls' springs are restored
        moved_tags[to] = tags[i];
    }
    FOR_EACH_POINT (k, padded - present) {
        Quad absent = {0, 0, 0, 0};
        moved[SPIN_PLANE * pitch + present + k] = absent;
        absent.w = 1;
        moved[MOTION_PLANE * pitch + present + k] = absent;
        moved[present + k] = absent;
        make_absent(moved + present + k);
    }
}

/// Of so many triples. The first of a pair's takes the `sign`.
FUNCTION void restore_side(CarryShape shape, GLOBAL const uint* firsts, GLOBAL const uint* slices,
                           GLOBAL uint* entries, GLOBAL double* springs, uint i, uint j,
                           GLOBAL const KeptSpring* kept, int triples, double sign) {
    GLOBAL uint* list = entries + list_start(slices, shape.slice_bits, i);
    uint at = firsts[i];
    const uint end = firsts[i + 1];
    for (; at < end && glance(list) / ENTRY_UNIT != j; ++at) list += 1 << shape.slice_bits;
    if (at == end) return;
    publish(list, j * ENTRY_UNIT + ENTRY_TOUCHES);
    for (int n = 0; n < triples; ++n) {
        const KeptSpring one = kept[n];
        UNROLL for (int axis = 0; axis < 3; ++axis) {
            springs[3 * (shape.triples * (wide)at + one.triple) + axis] =
                (one.triple == 0 ? sign : 1) * one.spring[axis];
        }
    }
}

/// Or a number beyond all slots.
FUNCTION uint partner_with_id(CarryShape shape, GLOBAL const uint* firsts,
                              GLOBAL const uint* slices, GLOBAL uint* entries,
                              GLOBAL const SphereTag* tags, uint i, uint id) {
    GLOBAL uint* list = entries + list_start(slices, shape.slice_bits, i);
    for (uint at = firsts[i]; at < firsts[i + 1]; ++at, list += 1 << shape.slice_bits) {
        const uint j = glance(list) / ENTRY_UNIT;
        if (((tags[j].id ^ id) & ~PASSIVE_SPHERE) == 0) return j;
    }
    return ~0U;
}

/// With `by_ids`, that is how the springs name their others. A grain whose slot is gone is looked
/// for by its id too: a ghost, or one that has changed hands, comes again in a new slot.
KERNEL void restore_springs(CarryShape shape, wide count, uint present, int by_ids,
                            GLOBAL const KeptSpring* kept, GLOBAL const uint* destinations,
                            GLOBAL const SphereTag* old_tags, GLOBAL const SphereTag* tags,
                            GLOBAL const uint* firsts, GLOBAL const uint* slices,
                            GLOBAL uint* entries, GLOBAL double* springs,
                            GLOBAL double* wall_springs, GLOBAL const WallRoom* rooms,
                            GLOBAL Quad* state) {
    const uint first_wall = by_ids ? WALL_AS_ID : (uint)WALL_AS_OTHER;
    FOR_EACH_POINT (n, count) {
        const KeptSpring one = kept[n];
        uint i = destinations[one.grain];
        if (one.other >= first_wall) {
            if (i >= present) continue;
            fetch_or(marks_of(state, shape.pitch, i) + 1, 1U << (one.other - first_wall));
            UNROLL for (int axis = 0; axis < 3; ++axis) {
                const wide plane = 3 * (rooms[one.other - first_wall].first + one.triple) + axis;
                wall_springs[plane * shape.wall_pitch + i] = one.spring[axis];
            }
            continue;
        }
        // Unless they have travelled, the first triple of a pair brings the others along.
        if (!by_ids && one.triple > 0) continue;
        const int triples = by_ids ? 1 : shape.triples;
        uint j = by_ids ? ~0U : destinations[one.other];
        if (i < present && j >= present) {
            const uint id = by_ids ? one.other : old_tags[one.other].id;
            j = partner_with_id(shape, firsts, slices, entries, tags, i, id);
        } else if (i >= present && j < present) {
            i = partner_with_id(shape, firsts, slices, entries, tags, j, old_tags[one.grain].id);
        }
        if (i >= present || j >= present) continue;
        restore_side(shape, firsts, slices, entries, springs, i, j, kept + n, triples, 1);
        restore_side(shape, firsts, slices, entries, springs, j, i, kept + n, triples, -1);
    }
}
