// Walls, gravity and the other fixes that change a grain's load.
#ifndef WHORL_GRAINS_KERNELS_FIXES_H
#define WHORL_GRAINS_KERNELS_FIXES_H

#include "grains/kernels/grain.h"

/// All that depends on the shape of a wall.
typedef struct {
    Vector offset;    ///< of the centre, from the wall's nearest point
    Vector velocity;  ///< of that point
    real bend;        ///< the reduced radius over the grain's own
} WallPoint;

FUNCTION WallPoint point_on_planes(GLOBAL const WallShape* wall, Grain grain) {
    const real above = component(grain.centre, wall->shape) - wall->low;
    const real below = wall->high - component(grain.centre, wall->shape);
    const real offset = above < below ? above : -below;
    const real none = splat(0.0);
    const WallPoint point = {{wall->shape == 0 ? offset : none, wall->shape == 1 ? offset : none,
                              wall->shape == 2 ? offset : none},
                             no_vector(),
                             splat(1.0)};
    return point;
}

/// LAMMPS takes the cylinder's diameter for its radius of curvature.
FUNCTION WallPoint point_on_cylinder(GLOBAL const WallShape* wall, Grain grain) {
    const Vector radial = vector_of(grain.centre.x, grain.centre.y, splat(0.0));
    const real distance = square_root(dot_product(radial, radial));
    const Vector outward = times(1 / distance, radial);
    const real curved = distance < wall->high ? splat(-2 * wall->high) : splat(2 * wall->high);
    const WallPoint point = {
        times(distance - wall->high, outward),
        times(splat(wall->turning), vector_of(outward.y, -outward.x, splat(0.0))),
        curved / (curved + grain.radius)};
    return point;
}

FUNCTION void add_wall_load(const Stepping* step, Arrays arrays, GLOBAL const ForceFix* fix, uint i,
                            bool commits, Grain* grain, Load* sum) {
    GLOBAL const WallShape* wall = &fix->wall;
    const WallPoint point = wall->shape == WALL_CYLINDER ? point_on_cylinder(wall, *grain)
                                                         : point_on_planes(wall, *grain);
    const mask touches = is_in(*grain, fix->group) &
                         (dot_product(point.offset, point.offset) <= grain->radius * grain->radius);
    const wide bit = (wide)1 << (FIRST_WALL_BIT + wall->slot);
    const mask touched = (grain->marks & bit) != 0;
    const bool has_spring = wall->law.tangential == TANGENTIAL_SPRING;
    if (has_spring) grain->marks = touches ? grain->marks | bit : grain->marks & ~bit;
    if (!any_lane(touches)) return;

    const Vector wall_velocity =
        plus(point.velocity, same_vector(fix->value[0], fix->value[1], fix->value[2]));
    Contact contact;
    set_geometry(&contact, point.offset, grain->radius);
    contact.radius = grain->radius * point.bend;
    contact.mass = grain->mass;
    contact.velocity = minus(grain->velocity, wall_velocity);
    contact.rim = times(grain->radius, grain->spin);
    contact.lever = grain->radius;
    const wide pitch = step->wall_pitch;
    const wide at = 3 * pitch * wall->slot + i;
    Vector spring = no_vector();
    if (has_spring && any_lane(touched)) {
        GLOBAL const double* kept = arrays.wall_springs + at;
        spring = either(touched, vector_of(load(kept), load(kept + pitch), load(kept + 2 * pitch)),
                        spring);
    }
    const Load on_grain = contact_load(wall->law, contact, step->spring_dt, &spring);
    if (has_spring && commits) {
        store(arrays.wall_springs + at, spring.x);
        store(arrays.wall_springs + at + pitch, spring.y);
        store(arrays.wall_springs + at + 2 * pitch, spring.z);
    }
    sum->force = either(touches, plus(sum->force, on_grain.force), sum->force);
    sum->torque = either(touches, plus(sum->torque, on_grain.torque), sum->torque);
}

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
        const Vector value = same_vector(fix->value[0], fix->value[1], fix->value[2]);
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
