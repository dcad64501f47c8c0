// A grain, and the contact of two.
#ifndef WHORL_GRAINS_KERNELS_GRAIN_H
#define WHORL_GRAINS_KERNELS_GRAIN_H

#include "grains/kernels/law.h"
#include "neighbors/kernels/nearest.h"

typedef struct {
    Vector centre, velocity, spin;
    real radius, mass;
    bits marks;  ///< see SPIN_PLANE
} Grain;

FUNCTION Grain grain_of(Quads place, Quads motion, Quads spin) {
    const Grain grain = {place.xyz, motion.xyz, spin.xyz, place.w, motion.w, as_bits(spin.w)};
    return grain;
}

FUNCTION Grain load_grain(GLOBAL const Quad* state, uint pitch, uint i) {
    return grain_of(load_quads(state + i), load_quads(state + pitch + i),
                    load_quads(state + 2 * (wide)pitch + i));
}

FUNCTION void store_grain(GLOBAL Quad* state, uint pitch, uint i, Grain grain, bool streams) {
    store_quads(state + i, quads_of(grain.centre, grain.radius), streams);
    store_quads(state + pitch + i, quads_of(grain.velocity, grain.mass), streams);
    store_quads(state + 2 * (wide)pitch + i, quads_of(grain.spin, as_real(grain.marks)), streams);
}

FUNCTION mask is_in(Grain grain, uint groups) { return (grain.marks & (wide)groups) != 0; }

/// Whether a grain could touch another across a periodic face.
FUNCTION mask is_near_face(const Stepping* step, Vector at) {
    return (at.x < step->inner_low[0]) | (at.x > step->inner_high[0]) |
           (at.y < step->inner_low[1]) | (at.y > step->inner_high[1]) |
           (at.z < step->inner_low[2]) | (at.z > step->inner_high[2]);
}

FUNCTION mask are_touching(const Stepping* step, Quads own, Quads other, bool near_face) {
    Vector offset = minus(own.xyz, other.xyz);
    if (near_face) offset = nearest_offset(step->periods, other.xyz, own.xyz);
    const real reach = own.w + other.w;
    return dot_product(offset, offset) < reach * reach;
}

/// A frozen grain counts as infinitely heavy.
FUNCTION real reduced_mass(Grain own, Grain other, uint frozen) {
    const real both = own.mass * other.mass * reciprocal(own.mass + other.mass);
    const real if_frozen = is_in(other, frozen) ? larger(own.mass, other.mass) : other.mass;
    const real if_free = is_in(other, frozen) ? own.mass : both;
    return is_in(own, frozen) ? if_frozen : if_free;
}

FUNCTION Contact contact_of_pair(const Stepping* step, ContactLaw law, Grain own, Grain other) {
    Contact contact;
    const real reach = own.radius + other.radius;
    set_geometry(&contact, nearest_offset(step->periods, other.centre, own.centre), reach);
    contact.radius = splat(0.0);
    if (is_granular(law) || law.normal == NORMAL_HERTZ) {
        contact.radius = own.radius * other.radius * reciprocal(reach);
    }
    contact.mass = reduced_mass(own, other, step->frozen);
    contact.velocity = minus(own.velocity, other.velocity);
    contact.rim = plus(times(own.radius, own.spin), times(other.radius, other.spin));
    contact.turning = minus(own.spin, other.spin);
    contact.lever = is_granular(law) ? fma(-0.5, contact.overlap, own.radius) : own.radius;
    return contact;
}

FUNCTION bool has_feature(const Stepping* step, int feature) {
    return MAY_HAVE(feature) && (step->features & feature) != 0;
}

/// Of a pair's history.
FUNCTION int numbers_kept(const Stepping* step) {
    return MAY_HAVE(ROLLING_LAWS | THIRD_TRIPLE_LAWS) ? 3 * step->triples : 3;
}

/// The memory of a step. It reads `now` and writes `next`; all else is each grain's own.
typedef struct {
    GLOBAL const Quad* now;
    GLOBAL Quad* next;
    GLOBAL const uint* firsts;
    GLOBAL const uint* slices;
    GLOBAL const uint* crowded;
    GLOBAL const uint* rim;  ///< whether each slice is in it
    GLOBAL uint* entries;
    GLOBAL double* springs;       ///< a History for each entry, list after list
    GLOBAL double* wall_springs;  ///< see WallRoom
    GLOBAL const ForceFix* fixes;
    GLOBAL SphereTag* tags;
    GLOBAL Beat* beats;

    GLOBAL const ContactLaw* laws;
    GLOBAL const uint* choices;  ///< among the laws; those of pairs first, by their two types
    GLOBAL const Pose* poses;
    GLOBAL const RegionTerm* terms;
    GLOBAL const MeshBody* bodies;
    GLOBAL const Facet* facets;
    GLOBAL const uint* cells;

    // Only where LISTS_TOUCHES is defined. They are counted beyond their room.
    GLOBAL Touch* touches;
    GLOBAL uint* touch_count;
    uint touch_room;
} Arrays;

#define STEP_PARAMETERS                                                                            \
    Stepping step, GLOBAL const Quad *now, GLOBAL Quad *next, GLOBAL const uint *firsts,           \
        GLOBAL const uint *slices, GLOBAL const uint *crowded, GLOBAL const uint *rim,             \
        GLOBAL uint *entries, GLOBAL double *springs, GLOBAL double *wall_springs,                 \
        GLOBAL const ForceFix *fixes, GLOBAL SphereTag *tags, GLOBAL Beat *beats,                  \
        GLOBAL const ContactLaw *laws, GLOBAL const uint *choices, GLOBAL const Pose *poses,       \
        GLOBAL const RegionTerm *terms, GLOBAL const MeshBody *bodies, GLOBAL const Facet *facets, \
        GLOBAL const uint *cells
#define STEP_ARRAYS                                                                              \
    now, next, firsts, slices, crowded, rim, entries, springs, wall_springs, fixes, tags, beats, \
        laws, choices, poses, terms, bodies, facets, cells

/// Among the laws, if they go by the types.
FUNCTION uint choice_for_pair(const Stepping* step, Arrays arrays, uint i, uint j) {
    return arrays.choices[(arrays.tags[i].type - 1) * step->types + arrays.tags[j].type - 1];
}

FUNCTION ContactLaw law_of_pair(const Stepping* step, Arrays arrays, uint i, uint j) {
    if (has_feature(step, LAWS_BY_TYPE)) return arrays.laws[choice_for_pair(step, arrays, i, j)];
    // NVIDIA's OpenCL would copy a whole argument of 128 bytes or more in a loop, through memory.
    const ContactLaw* law = &step->law;
    const ContactLaw copy = {law->normal,     law->damping, law->tangential, law->kn,
                             law->kt,         law->gamma_n, law->gamma_t,    law->friction,
                             law->inverse_kt, law->granular};
    return copy;
}

FUNCTION void put_lane(GLOBAL double* to, Vector values, int k) {
    UNROLL for (int axis = 0; axis < 3; ++axis) to[axis] = lane(component(values, axis), k);
}

/// Of the lanes in `flags`, the first of which is grain `i`.
FUNCTION void note_touches(Arrays arrays, uint flags, uint i, uint other, uint point, Grain grain,
                           Contact contact, Response response, Load on_grain) {
    for (; flags != 0; flags &= flags - 1) {
        const uint at = fetch_add(arrays.touch_count, 1U);
        if (at >= arrays.touch_room) continue;
        const int k = lowest_one(flags);
        GLOBAL Touch* touch = arrays.touches + at;
        touch->id = arrays.tags[i + k].id;
        touch->other = other;
        touch->point = point;
        put_lane(touch->centre, grain.centre, k);
        put_lane(touch->offset, times(contact.distance, contact.normal), k);
        touch->overlap = lane(contact.overlap, k);
        touch->pushing = lane(response.pushing, k);
        put_lane(touch->shear, response.shear, k);
        put_lane(touch->rolling, response.rolling, k);
        touch->twisting = lane(response.twisting, k);
        put_lane(touch->force, on_grain.force, k);
        put_lane(touch->torque, on_grain.torque, k);
    }
}

#endif
