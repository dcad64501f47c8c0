// Lists the contacts of the present step, in no order, and changes nothing.
#ifndef FEATURES
#define FEATURES ALL_FEATURES
#endif
#define LISTS_TOUCHES
#include "grains/kernels/walls.h"

#define TOUCH_PARAMETERS STEP_PARAMETERS, uint room, GLOBAL Touch *touches, GLOBAL uint *total

/// The same in all lanes.
FUNCTION Grain one_grain(const Stepping* step, Arrays arrays, uint i) {
    const wide pitch = step->pitch;
    return grain_of(same_quads(arrays.now + i), same_quads(arrays.now + pitch + i),
                    same_quads(arrays.now + 2 * pitch + i));
}

FUNCTION void list_pairs_of(const Stepping* step, Arrays arrays, uint i) {
    const Grain grain = one_grain(step, arrays, i);
    GLOBAL const uint* list = arrays.entries + list_start(arrays.slices, step->slice_bits, i);
    const bool clings = has_feature(step, JKR_LAWS);
    for (uint at = arrays.firsts[i]; at < arrays.firsts[i + 1];
         ++at, list += 1 << step->slice_bits) {
        const uint j = *list / ENTRY_UNIT;
        const bool touched = *list & ENTRY_TOUCHES;
        const mask touches = are_touching(step, quads_of(grain.centre, grain.radius),
                                          same_quads(arrays.now + j), true);
        if (!any_lane(touches) && !(clings && touched)) continue;
        const ContactLaw law = law_of_pair(step, arrays, i, j);
        const Contact contact = contact_of_pair(step, law, grain, one_grain(step, arrays, j));
        if (clings && !any_lane(is_held(law, contact, lanes_below(touched ? LANES : 0)))) continue;
        History history = no_history();
        UNROLL for (int n = 0; n < MOST_TRIPLES; ++n) {
            GLOBAL const double* kept = arrays.springs + (wide)at * numbers_kept(step) + 3 * n;
            if (touched && has_triple(step->triples, n)) set_triple(&history, n, same_triple(kept));
        }
        const Response response = respond(law, contact, step->spring_dt, &history);
        note_touches(arrays, 1, i, arrays.tags[j].id & ~PASSIVE_SPHERE, 0, grain, contact, response,
                     load_of(law, contact, response));
    }
}

/// A group takes `tile` grains.
#define FOR_EACH_VECTOR(i)                                          \
    for (uint i = (uint)group_id() * step.tile + item_id() * LANES; \
         i < step.count && i < (uint)(group_id() + 1) * step.tile; i += GROUP_SIZE * LANES)

KERNEL void list_pair_touches(TOUCH_PARAMETERS) {
    const Arrays arrays = {STEP_ARRAYS, touches, total, room};
    FOR_EACH_VECTOR(i) {
        const mask is_own = is_in(load_grain(now, step.pitch, i), GROUP_ALL);
        for (uint flags = lane_flags(is_own); flags != 0; flags &= flags - 1) {
            list_pairs_of(&step, arrays, i + lowest_one(flags));
        }
    }
}

KERNEL void list_wall_touches(TOUCH_PARAMETERS) {
    const Arrays arrays = {STEP_ARRAYS, touches, total, room};
    FOR_EACH_VECTOR(i) {
        Grain grain = load_grain(now, step.pitch, i);
        Load sum = {no_vector(), no_vector()};
        for (int n = 0; n < step.fix_count; ++n) {
            GLOBAL const ForceFix* fix = fixes + step.first_fix + n;
            if (fix->kind == FIX_WALL) add_wall_load(&step, arrays, fix, i, false, &grain, &sum);
        }
    }
}
