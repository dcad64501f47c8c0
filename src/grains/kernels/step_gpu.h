// A GPU's step: an item takes one grain. It tests up to 32 entries first and then visits those that
// touch, so that the items of a warp are in the contact law together. A crowded grain is taken by a
// whole group.
#ifndef TESTS_AT_ONCE
#define TESTS_AT_ONCE 4
#endif

/// Returns a bit for each of `count` entries that touches, and in `touched` for each that did.
/// `at` numbers the first among all lists.
FUNCTION uint test_entries(const Stepping* step, Arrays arrays, GLOBAL const uint* list, uint at,
                           int count, Quads place, uint* touched) {
    const bool near_face = is_near_face(step, place.xyz);
    uint touches = 0;
    for (int first = 0; first < count; first += TESTS_AT_ONCE) {
        // Loads go out together. Past the end they repeat the last entry.
        uint entries[TESTS_AT_ONCE];
        Quads others[TESTS_AT_ONCE];
        UNROLL for (int k = 0; k < TESTS_AT_ONCE; ++k) {
            entries[k] = list[least(first + k, count - 1) * SPHERE_PADDING];
        }
        UNROLL for (int k = 0; k < TESTS_AT_ONCE; ++k) {
            others[k] = load_quads(arrays.now + entries[k] / ENTRY_UNIT);
            if (step->is_loose && entries[k] & ENTRY_TOUCHES) {
                prefetch(arrays.springs +
                         numbers_kept(step) * (wide)(at + least(first + k, count - 1)));
            }
        }
        UNROLL for (int k = 0; k < TESTS_AT_ONCE; ++k) {
            const int bit = least(first + k, count - 1);
            touches |= lane_flags(are_touching(step, place, others[k], near_face)) << bit;
            *touched |= (entries[k] & ENTRY_TOUCHES) << bit;
        }
    }
    return touches;
}

/// Each access of an item is a request to the caches, so two triples go as three aligned pairs.
FUNCTION bool is_in_pairs(const Stepping* step) {
    return MAY_HAVE(ROLLING_LAWS) && step->triples == 2;
}

/// Only a marked entry has one, so the plain step need not ask how long it is.
FUNCTION History load_pair_history(const Stepping* step, GLOBAL const double* from) {
    if (!is_in_pairs(step)) return load_history(from, 1, numbers_kept(step) / 3);
    const Quads first = load_quads((GLOBAL const Quad*)from);
    const double2 last = ((GLOBAL const double2*)from)[2];
    const History history = {first.xyz, vector_of(first.w, last.x, last.y), 0, 0};
    return history;
}

FUNCTION void store_pair_history(const Stepping* step, GLOBAL double* to, History history) {
    if (is_in_pairs(step)) {
        const double2 last = {history.roll.y, history.roll.z};
        store_quads((GLOBAL Quad*)to, quads_of(history.stretch, history.roll.x), false);
        ((GLOBAL double2*)to)[2] = last;
    } else {
        store_history(to, 1, step->triples, history);
    }
}

/// Adds the load of the pair that `at` numbers among all lists, and returns whether it holds.
FUNCTION bool add_pair(const Stepping* step, Arrays arrays, bool commits, uint i, Grain grain,
                       uint entry, uint at, Load* sum, real* virial) {
    GLOBAL double* kept = arrays.springs + numbers_kept(step) * (wide)at;
    History history = no_history();
    if (entry & ENTRY_TOUCHES) history = load_pair_history(step, kept);
    const Grain other = load_grain(arrays.now, step->pitch, entry / ENTRY_UNIT);
    const ContactLaw law = law_of_pair(step, arrays, i, entry / ENTRY_UNIT);
    const Contact contact = contact_of_pair(step, law, grain, other);
    if (has_feature(step, JKR_LAWS) && !is_held(law, contact, entry & ENTRY_TOUCHES)) return false;

    const Load on_grain = load_of(law, contact, respond(law, contact, step->spring_dt, &history));
    if (commits) store_pair_history(step, kept, history);
    *sum = both_loads(*sum, on_grain);
    *virial += virial_of(contact, on_grain);
    return true;
}

/// Each item asks for one row.
FUNCTION void prefetch_slice(Arrays arrays, uint i) {
    GLOBAL const uint* slice = arrays.slices + i / SPHERE_PADDING;
    const uint row = slice[0] + i % SPHERE_PADDING * SPHERE_PADDING;
    if (row < slice[1]) {
        prefetch(arrays.entries + row);
    }
}

FUNCTION void step_grain(const Stepping* step, Arrays arrays, Errand errand, uint i) {
    if (i >= step->count) return;
    if (step->part != ALL_SLICES && arrays.rim[i / SPHERE_PADDING] != (uint)step->part) return;
    GLOBAL uint* list = arrays.entries + list_start(arrays.slices, step->slice_bits, i);
    const uint begin = arrays.firsts[i];
    const uint end = arrays.firsts[i + 1];
    const Grain grain = load_grain(arrays.now, step->pitch, i);
    prefetch_slice(arrays, i);
    if (end - begin > UNCROWDED_PARTNERS) return;

    Load sum = {no_vector(), no_vector()};
    real virial = 0;
    for (uint first = begin; first < end; first += 32, list += 32 * SPHERE_PADDING) {
        uint touched = 0;
        uint touches = test_entries(step, arrays, list, first, least((int)(end - first), 32),
                                    quads_of(grain.centre, grain.radius), &touched);
        if (has_feature(step, JKR_LAWS)) touches |= touched;
        uint changed = touches ^ touched;
        for (; touches != 0; touches &= touches - 1) {
            const int k = lowest_one(touches);
            const bool holds = add_pair(step, arrays, errand.commits, i, grain,
                                        list[k * SPHERE_PADDING], first + k, &sum, &virial);
            if (!holds) changed ^= 1U << k;
        }
        if (!errand.commits || step->triples == 0) continue;
        for (; changed != 0; changed &= changed - 1) {
            list[lowest_one(changed) * SPHERE_PADDING] ^= ENTRY_TOUCHES;
        }
    }
    update_grain(step, arrays, errand, i, grain, sum, virial);
}

/// Loads pass through group memory, so many at a time, to be added in the order of the list.
enum { LOAD_PARTS = 7, LOADS_AT_ONCE = 32, SHARED_DOUBLES = LOAD_PARTS * LOADS_AT_ONCE };

/// Item k adds part k of the first `count` items' loads to its `total`.
FUNCTION double added_in_order(LOCAL double* shared, int count, Load own, real virial,
                               double total) {
    for (int first = 0; first < count; first += LOADS_AT_ONCE) {
        const uint turn = item_id() - first;
        if (turn < LOADS_AT_ONCE) {
            LOCAL double* parts = shared + LOAD_PARTS * turn;
            UNROLL for (int axis = 0; axis < 3; ++axis) {
                parts[axis] = component(own.force, axis);
                parts[3 + axis] = component(own.torque, axis);
            }
            parts[6] = virial;
        }
        sync_group();
        if (item_id() < LOAD_PARTS) {
            UNROLL for (int n = 0; n < LOADS_AT_ONCE; ++n) total +=
                shared[LOAD_PARTS * n + item_id()];
        }
        sync_group();
    }
    return total;
}

FUNCTION void step_crowded_grain(const Stepping* step, Arrays arrays, Errand errand, uint i,
                                 LOCAL double* shared) {
    const Grain grain = load_grain(arrays.now, step->pitch, i);
    GLOBAL uint* list = arrays.entries + list_start(arrays.slices, step->slice_bits, i);
    const uint begin = arrays.firsts[i];
    const int length = (int)(arrays.firsts[i + 1] - begin);
    double total = 0;
    for (int first = 0; first < length; first += GROUP_SIZE) {
        const wide k = first + item_id();
        Load own = {no_vector(), no_vector()};
        real virial = 0;
        if (k < length) {
            const uint entry = list[k * SPHERE_PADDING];
            const bool may_touch =
                are_touching(step, quads_of(grain.centre, grain.radius),
                             load_quads(arrays.now + entry / ENTRY_UNIT), true) ||
                (has_feature(step, JKR_LAWS) && (entry & ENTRY_TOUCHES));
            const bool touches = may_touch && add_pair(step, arrays, errand.commits, i, grain,
                                                       entry, begin + k, &own, &virial);
            if (errand.commits && step->triples > 0 && touches != (entry & ENTRY_TOUCHES)) {
                list[k * SPHERE_PADDING] = entry ^ ENTRY_TOUCHES;
            }
        }
        total = added_in_order(shared, least(length - first, GROUP_SIZE), own, virial, total);
    }
    if (item_id() < LOAD_PARTS) shared[item_id()] = total;
    sync_group();
    if (item_id() == 0) {
        const Load sum = {vector_of(shared[0], shared[1], shared[2]),
                          vector_of(shared[3], shared[4], shared[5])};
        update_grain(step, arrays, errand, i, grain, sum, shared[6]);
    }
    // Without it PoCL lets all items take the first one's branch.
    sync_group();
}

FUNCTION void step_group(const Stepping* step, Arrays arrays, Errand errand, LOCAL double* shared) {
    if (group_id() < step->crowded) {
        step_crowded_grain(step, arrays, errand, arrays.crowded[group_id()], shared);
    } else {
        step_grain(step, arrays, errand,
                   step->first + (uint)(group_id() - step->crowded) * GROUP_SIZE + item_id());
    }
}
