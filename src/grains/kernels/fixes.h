// Walls, gravity and the other fixes that change a grain's load.
#ifndef WHORL_GRAINS_KERNELS_FIXES_H
#define WHORL_GRAINS_KERNELS_FIXES_H

#include "grains/kernels/walls.h"

FUNCTION real unless_nan(real value, real otherwise) {
    return fabs(value) >= 0 ? value : otherwise;
}

FUNCTION Vector within_plane(Vector a) { return vector_of(a.x, a.y, splat(0.0)); }
FUNCTION Vector across_plane(Vector a) { return vector_of(splat(0.0), splat(0.0), a.z); }

/// In the order in which the script made them.
FUNCTION void apply_fixes(const Stepping* step, Arrays arrays, uint i, bool commits, Grain* grain,
                          Load* sum) {
    for (int n = 0; n < step->fix_count; ++n) {
        GLOBAL const ForceFix* fix = arrays.fixes + step->first_fix + n;
        const int kind = fix->kind;
        const mask acts = is_in(*grain, fix->group);
        const Vector value = same_triple(fix->value);
        const Vector force = sum->force;
        if (kind == FIX_GRAVITY) {
            sum->force = either(acts, plus_times(force, grain->mass, value), force);
        } else if (kind == FIX_FREEZE) {
            sum->force = either(acts, no_vector(), force);
            sum->torque = either(acts, no_vector(), sum->torque);
        } else if (kind == FIX_WALL) {
            add_wall_load(step, arrays, fix, i, commits, grain, sum);
        } else if (kind == FIX_2D) {
            sum->force = either(acts, within_plane(force), force);
            sum->torque = either(acts, across_plane(sum->torque), sum->torque);
            grain->velocity = either(acts, within_plane(grain->velocity), grain->velocity);
            grain->spin = either(acts, across_plane(grain->spin), grain->spin);
        } else if (kind == FIX_VISCOUS) {
            sum->force = either(acts, plus_times(force, -value.x, grain->velocity), force);
        } else if (kind == FIX_ADD_FORCE) {
            sum->force = either(acts, plus(force, value), force);
        } else {
            const Vector set = vector_of(unless_nan(value.x, force.x), unless_nan(value.y, force.y),
                                         unless_nan(value.z, force.z));
            sum->force = either(acts, set, force);
        }
    }
}

#endif
