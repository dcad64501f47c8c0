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

FUNCTION Contact contact_of_pair(const Stepping* step, Grain own, Grain other) {
    Contact contact;
    const real reach = own.radius + other.radius;
    set_geometry(&contact, nearest_offset(step->periods, other.centre, own.centre), reach);
    contact.radius = splat(0.0);
    if (step->law.normal == NORMAL_HERTZ) {
        contact.radius = own.radius * other.radius * reciprocal(reach);
    }
    contact.mass = reduced_mass(own, other, step->frozen);
    contact.velocity = minus(own.velocity, other.velocity);
    contact.rim = plus(times(own.radius, own.spin), times(other.radius, other.spin));
    contact.lever = own.radius;
    return contact;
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
    GLOBAL double* springs;       ///< three for each entry, list after list
    GLOBAL double* wall_springs;  ///< a plane for each component of each wall
    GLOBAL const ForceFix* fixes;
    GLOBAL SphereTag* tags;
    GLOBAL Beat* beats;
} Arrays;

#endif
