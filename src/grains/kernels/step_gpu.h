// A GPU's step: an item takes one grain. It tests up to 32 entries first and then visits those that
// touch, so that the items of a warp are in the contact law together.
#ifndef TESTS_AT_ONCE
#define TESTS_AT_ONCE 4
#endif

/// Returns a bit for each of `count` entries that touches, and in `touched` for each that did.
FUNCTION uint test_entries(const Stepping* step, Arrays arrays, GLOBAL const uint* list, int count,
                           Quads place, uint* touched) {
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
        }
        UNROLL for (int k = 0; k < TESTS_AT_ONCE; ++k) {
            const int bit = least(first + k, count - 1);
            touches |= lane_flags(are_touching(step, place, others[k], near_face)) << bit;
            *touched |= (entries[k] & ENTRY_TOUCHES) << bit;
        }
    }
    return touches;
}

FUNCTION void step_group(const Stepping* step, Arrays arrays, Errand errand) {
    const uint i = (uint)group_id() * GROUP_SIZE + item_id();
    if (i >= step->count) return;
    const Grain grain = load_grain(arrays.now, step->pitch, i);
    const bool has_springs = step->law.tangential == TANGENTIAL_SPRING;
    GLOBAL uint* list = arrays.entries + list_start(arrays.slices, step->slice_bits, i);
    const uint end = arrays.firsts[i + 1];

    Load sum = {no_vector(), no_vector()};
    real virial = 0;
    for (uint first = arrays.firsts[i]; first < end; first += 32, list += 32 * SPHERE_PADDING) {
        uint touched = 0;
        uint touches = test_entries(step, arrays, list, least((int)(end - first), 32),
                                    quads_of(grain.centre, grain.radius), &touched);
        uint changed = errand.commits && has_springs ? touches ^ touched : 0;
        for (; touches != 0; touches &= touches - 1) {
            const int k = lowest_one(touches);
            GLOBAL double* kept = arrays.springs + 3 * (wide)(first + k);
            Vector spring = no_vector();
            if (touched >> k & 1) spring = vector_of(kept[0], kept[1], kept[2]);
            const Grain other =
                load_grain(arrays.now, step->pitch, list[k * SPHERE_PADDING] / ENTRY_UNIT);
            const Contact contact = contact_of_pair(step, grain, other);
            const Load on_grain = contact_load(step->law, contact, step->spring_dt, &spring);
            if (errand.commits && has_springs) {
                kept[0] = spring.x;
                kept[1] = spring.y;
                kept[2] = spring.z;
            }
            sum.force = plus(sum.force, on_grain.force);
            sum.torque = plus(sum.torque, on_grain.torque);
            virial += virial_of(contact, on_grain);
        }
        for (; changed != 0; changed &= changed - 1) {
            list[lowest_one(changed) * SPHERE_PADDING] ^= ENTRY_TOUCHES;
        }
    }
    update_grain(step, arrays, errand, i, grain, sum, virial);
}
