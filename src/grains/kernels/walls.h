// The load of a wall on grains, and the history of their contacts with it.
#ifndef WHORL_GRAINS_KERNELS_WALLS_H
#define WHORL_GRAINS_KERNELS_WALLS_H

#include "grains/kernels/meshes.h"
#include "grains/kernels/regions.h"

/// All that a law needs to know of a wall.
typedef struct {
    Vector offset;          ///< of the centre, from the wall's nearest point
    Vector velocity, spin;  ///< of that point
    real bend;              ///< the reduced radius over the grain's own
} WallSpot;

/// What the contacts of some grains with one wall share.
typedef struct {
    GLOBAL const WallShape* wall;
    GLOBAL double* room;  ///< of the first of them
    uint first;
    bool commits;
    mask acts, touched;
} Meeting;

/// Adds the load in the lanes that `touch`, and returns those in which the contact holds.
FUNCTION mask press_on(const Stepping* step, Arrays arrays, Meeting meeting, ContactLaw law,
                       WallSpot spot, uint point, mask touches, mask touched, Grain grain,
                       History* history, Load* sum) {
    Contact contact;
    set_geometry(&contact, spot.offset, grain.radius);
    contact.radius = grain.radius * spot.bend;
    contact.mass = grain.mass;
    contact.velocity = minus(grain.velocity, spot.velocity);
    contact.rim = times(grain.radius, grain.spin);
    contact.turning = minus(grain.spin, spot.spin);
    contact.lever = grain.radius;
    if (has_feature(step, JKR_LAWS)) touches = touches & is_held(law, contact, touched);

    const Response response = respond(law, contact, step->spring_dt, history);
    const Load on_grain = load_of(law, contact, response);
    *sum = either_load(touches, both_loads(*sum, on_grain), *sum);
#ifdef LISTS_TOUCHES
    note_touches(arrays, lane_flags(touches & is_in(grain, GROUP_ALL)), meeting.first,
                 meeting.wall->plan.number, point, grain, contact, response, on_grain);
#else
    (void)arrays, (void)meeting, (void)point;
#endif
    return touches;
}

FUNCTION WallSpot spot_on_planes(GLOBAL const WallShape* wall, Grain grain) {
    const real above = component(grain.centre, wall->shape) - wall->low;
    const real below = wall->high - component(grain.centre, wall->shape);
    const WallSpot spot = {with_component(no_vector(), wall->shape, above < below ? above : -below),
                           no_vector(), no_vector(), splat(1.0)};
    return spot;
}

/// LAMMPS takes the cylinder's diameter for its radius of curvature.
FUNCTION WallSpot spot_on_cylinder(GLOBAL const WallShape* wall, Grain grain) {
    const Vector radial = vector_of(grain.centre.x, grain.centre.y, splat(0.0));
    const real distance = square_root(dot_product(radial, radial));
    const Vector outward = times(1 / distance, radial);
    const real curved = distance < wall->high ? splat(-2 * wall->high) : splat(2 * wall->high);
    const WallSpot spot = {
        times(distance - wall->high, outward),
        times(splat(wall->turning), vector_of(outward.y, -outward.x, splat(0.0))), no_vector(),
        curved / (curved + grain.radius)};
    return spot;
}

FUNCTION real reach_of(Meeting meeting, Grain grain) {
    if (!MAY_HAVE(JKR_LAWS)) return grain.radius;
    return meeting.touched ? grain.radius + meeting.wall->plan.cling : grain.radius;
}

FUNCTION mask meet_plain_wall(const Stepping* step, Arrays arrays, Meeting meeting, Vector velocity,
                              Grain grain, Load* sum) {
    GLOBAL const WallShape* wall = meeting.wall;
    WallSpot spot =
        wall->shape == WALL_CYLINDER ? spot_on_cylinder(wall, grain) : spot_on_planes(wall, grain);
    const real reach = reach_of(meeting, grain);
    mask touches = meeting.acts & (dot_product(spot.offset, spot.offset) <= reach * reach);
    if (!any_lane(touches)) return touches;

    spot.velocity = plus(spot.velocity, velocity);
    const int triples = wall->plan.room.triples;
    History history = no_history();
    if (any_lane(meeting.touched)) {
        history = either_history(meeting.touched,
                                 load_history(meeting.room, step->wall_pitch, triples), history);
    }
    touches = press_on(step, arrays, meeting, wall->law, spot, 0, touches, meeting.touched, grain,
                       &history, sum);
    if (meeting.commits) store_history(meeting.room, step->wall_pitch, triples, history);
    return touches;
}

/// A point is known by its face; or on a mesh by its body and direction, so that its history goes
/// with it from one triangle to the next. Labels further apart than this are of different contacts.
#define LABEL_RANGE 0.5

FUNCTION Vector label_of(Meeting meeting, WallPoint point, Grain grain) {
    const Vector part = vector_of(4 * point.part, splat(0.0), splat(0.0));
    if (meeting.wall->shape == WALL_REGION) return part;
    return plus_times(part, reciprocal(grain.radius), point.offset);
}

FUNCTION real squared_distance(Vector a, Vector b) { return dot_product(minus(a, b), minus(a, b)); }

FUNCTION GLOBAL double* room_of_point(const Stepping* step, Meeting meeting, int point) {
    return meeting.room +
           3 * (wide)step->wall_pitch * TRIPLES_BEFORE_POINT(meeting.wall->plan.room, point);
}

/// Each point of the last step leaves its history to the nearest of this one. Returns the lanes in
/// which point `n` inherits one.
FUNCTION mask inherit(const Stepping* step, Meeting meeting, const WallPoints* found, int n,
                      Grain grain, History* history) {
    *history = no_history();
    real nearest = splat(LABEL_RANGE * LABEL_RANGE);
    if (!any_lane(meeting.touched)) return meeting.touched;
    const wide pitch = step->wall_pitch;
    const real before = meeting.touched ? load(meeting.room) : splat(0.0);
    const int olds = (int)lane_max(before);
    const int rivals = (int)lane_max(found->count);
    NO_UNROLL for (int old = 0; old < olds; ++old) {
        GLOBAL const double* kept = room_of_point(step, meeting, old);
        const Vector label = load_triple(kept, pitch);
        const real apart = squared_distance(label, label_of(meeting, found->points[n], grain));
        mask takes = (before > (double)old) & (apart < nearest);
        NO_UNROLL for (int rival = 0; rival < rivals; ++rival) {
            if (rival == n) continue;
            const real theirs =
                squared_distance(label, label_of(meeting, found->points[rival], grain));
            takes = takes & !((found->count > (double)rival) & (theirs < apart));
        }
        nearest = takes ? apart : nearest;
        *history = either_history(
            takes, load_history(kept + 3 * pitch, pitch, meeting.wall->plan.room.triples),
            *history);
    }
    return nearest < LABEL_RANGE * LABEL_RANGE;
}

/// As in LAMMPS, rolling and twisting do not feel a region's spin.
FUNCTION WallSpot spot_at(Meeting meeting, GLOBAL const Pose* pose, WallPoint point, Grain grain) {
    const Vector spin = same_triple(pose->spin);
    const real curved = point.curve + grain.radius;
    const WallSpot spot = {
        point.offset,
        plus(same_triple(pose->velocity), cross_product(spin, minus(grain.centre, point.offset))),
        meeting.wall->shape == WALL_MESH ? spin : no_vector(),
        point.curve * curved > 0 ? point.curve * reciprocal(curved) : splat(1.0)};
    return spot;
}

/// Lanes that differ in their law or their pose take turns.
FUNCTION mask press_on_point(const Stepping* step, Arrays arrays, Meeting meeting, WallPoint point,
                             int n, mask waiting, mask touched, Grain grain, History* history,
                             Load* sum) {
    mask holds = lanes_below(0);
    while (any_lane(waiting)) {
        const int k = lowest_one(lane_flags(waiting));
        const mask turn =
            waiting & (point.law == lane(point.law, k)) & (point.pose == lane(point.pose, k));
        GLOBAL const Pose* pose = pose_numbered(step, arrays, (int)lane(point.pose, k));
        History changed = *history;
        holds = holds | press_on(step, arrays, meeting, arrays.laws[(int)lane(point.law, k)],
                                 spot_at(meeting, pose, point, grain), n, turn, touched, grain,
                                 &changed, sum);
        *history = either_history(turn, changed, *history);
        waiting = LANES == 1 ? lanes_below(0) : waiting & !turn;
    }
    return holds;
}

LARGE_FUNCTION mask meet_shaped_wall(const Stepping* step, Arrays arrays, Meeting meeting,
                                     Grain grain, Load* sum) {
    GLOBAL const WallPlan* plan = &meeting.wall->plan;
    WallPoints found;
    found.count = splat(0.0);
    if (MAY_HAVE(REGION_WALLS) && meeting.wall->shape == WALL_REGION) {
        find_on_region(step, arrays, plan, meeting.acts, grain.centre, reach_of(meeting, grain),
                       &found);
    } else if (MAY_HAVE(MESH_WALLS)) {
        find_on_mesh(step, arrays, plan, meeting.first, meeting.acts, grain.centre,
                     reach_of(meeting, grain), &found);
    }
    if (!any_lane(found.count > 0)) return lanes_below(0);
    const int points = (int)lane_max(found.count);

    // All are read before any is written.
    History histories[MOST_WALL_POINTS];
    mask touched[MOST_WALL_POINTS];
    NO_UNROLL for (int n = 0; n < points; ++n) {
        touched[n] = inherit(step, meeting, &found, n, grain, histories + n);
    }
    const wide pitch = step->wall_pitch;
    const bool keeps = meeting.commits && plan->room.triples > 0;
    mask any_holds = lanes_below(0);
    NO_UNROLL for (int n = 0; n < points; ++n) {
        History history = histories[n];
        const mask holds =
            press_on_point(step, arrays, meeting, found.points[n], n, found.count > (double)n,
                           touched[n], grain, &history, sum);
        any_holds = any_holds | holds;
        if (!keeps) continue;
        GLOBAL double* kept = room_of_point(step, meeting, n);
        const Vector like_none = same_vector(-4.0, 0.0, 0.0);
        store_triple(kept, pitch,
                     either(holds, label_of(meeting, found.points[n], grain), like_none));
        store_history(kept + 3 * pitch, pitch, plan->room.triples,
                      either_history(holds, history, no_history()));
    }
    if (keeps) store_triple(meeting.room, pitch, vector_of(found.count, splat(0.0), splat(0.0)));
    return any_holds;
}

/// Returns the lanes in which a contact holds.
FUNCTION mask meet_wall(const Stepping* step, Arrays arrays, Meeting meeting, Vector velocity,
                        Grain grain, Load* sum) {
    if (MAY_HAVE(REGION_WALLS | MESH_WALLS) && meeting.wall->shape >= WALL_REGION) {
        return meet_shaped_wall(step, arrays, meeting, grain, sum);
    }
    if (!MAY_HAVE(PLAIN_WALLS)) return lanes_below(0);
    return meet_plain_wall(step, arrays, meeting, velocity, grain, sum);
}

FUNCTION void add_wall_load(const Stepping* step, Arrays arrays, GLOBAL const ForceFix* fix, uint i,
                            bool commits, Grain* grain, Load* sum) {
    GLOBAL const WallShape* wall = &fix->wall;
    const wide bit = wall->plan.room.triples > 0 ? (wide)1 << (FIRST_WALL_BIT + wall->slot) : 0;
    const Meeting meeting = {
        wall,
        arrays.wall_springs + 3 * (wide)step->wall_pitch * wall->plan.room.first + i,
        i,
        commits,
        is_in(*grain, fix->group),
        (grain->marks & bit) != 0};
    const mask touches = meet_wall(step, arrays, meeting, same_triple(fix->value), *grain, sum);
    grain->marks = touches ? grain->marks | bit : grain->marks & ~bit;
}

#endif
