// Picks the grains that a screen shows.
#include "device/dialect/integers.h"
#include "grains/kernels/sprite_choice.h"
#include "grains/kernels/types.h"

/// False for an absent grain, whose radius is NaN.
FUNCTION bool is_wanted(const SpriteChoice* choice, Quad place, uint id) {
    return (id & PASSIVE_SPHERE) == 0 && place.x + place.w >= choice->low[0] &&
           place.x - place.w <= choice->high[0] && place.y + place.w >= choice->low[1] &&
           place.y - place.w <= choice->high[1] && place.z + place.w >= choice->low[2] &&
           place.z - place.w <= choice->high[2];
}

FUNCTION float part_of_quad(Quad quad, int part) {
    if (part == PART_LENGTH)
        return (float)square_root(quad.x * quad.x + quad.y * quad.y + quad.z * quad.z);
    if (part == PART_W) return (float)quad.w;
    return (float)(part == 0 ? quad.x : (part == 1 ? quad.y : quad.z));
}

FUNCTION float part_of_tag(GLOBAL const SphereTag* tag, int part) {
    if (part == PART_ID) return (float)tag->id;
    if (part == PART_TYPE) return (float)tag->type;
    return part == PART_GROUPS ? (float)tag->groups : (float)tag->image[part];
}

#define FOR_EACH_GRAIN(i, count)                                        \
    for (wide i = (wide)(count)*group_id() / group_count() + item_id(), \
              end = (wide)(count) * (group_id() + 1) / group_count();   \
         i < end; i += GROUP_SIZE)

KERNEL void count_sprites(SpriteChoice choice, GLOBAL const Quad* state,
                          GLOBAL const SphereTag* tags, GLOBAL uint* counter) {
    uint count = 0;
    FOR_EACH_GRAIN(i, choice.count) count += is_wanted(&choice, state[i], tags[i].id) ? 1 : 0;
    if (count > 0) fetch_add(counter, count);
}

FUNCTION bool is_shown(const SpriteChoice* choice, GLOBAL const Quad* place,
                       GLOBAL const SphereTag* tag) {
    return tag->id * choice->thinning_factor <= choice->thinning_limit &&
           is_wanted(choice, *place, tag->id);
}

/// An item claims the room for all its sprites at once. `counter` may end above `most`.
KERNEL void pick_sprites(SpriteChoice choice, GLOBAL const Quad* state, GLOBAL const Quad* values,
                         GLOBAL const SphereTag* tags, GLOBAL uint* counter,
                         GLOBAL float* sprites) {
    uint count = 0;
    FOR_EACH_GRAIN(i, choice.count) count += is_shown(&choice, state + i, tags + i) ? 1 : 0;
    if (count == 0) return;
    uint slot = fetch_add(counter, count);
    FOR_EACH_GRAIN(i, choice.count) {
        if (slot >= choice.most || !is_shown(&choice, state + i, tags + i)) continue;
        GLOBAL float* sprite = sprites + (wide)SPRITE_NUMBERS * slot++;
        for (int part = 0; part <= PART_W; ++part) sprite[part] = part_of_quad(state[i], part);
        sprite[PART_W + 1] =
            choice.plane == TAG_AS_PLANE
                ? part_of_tag(tags + i, choice.part)
                : part_of_quad(values[(wide)choice.plane * choice.pitch + i], choice.part);
    }
}
