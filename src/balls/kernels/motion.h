// Flight, collisions and walls. With a restitution of 1 each keeps the energy, gravity included.
#ifndef WHORL_BALLS_KERNELS_MOTION_H
#define WHORL_BALLS_KERNELS_MOTION_H

#include "balls/kernels/ball.h"

#define NEVER ((scalar)INFINITY)

typedef struct {
    scalar x, y;
} Offset;

/// Also wraps a coordinate. Between walls it changes nothing.
FUNCTION scalar within_period(scalar x, double period) {
    if (x >= 1) return x - (scalar)period;
    return x < -1 ? x + (scalar)period : x;
}

FUNCTION Offset offset_between(const BallRules* rules, Ball from, Ball to) {
    const Offset offset = {within_period(to.x - from.x, rules->period[0]),
                           within_period(to.y - from.y, rules->period[1])};
    return offset;
}

FUNCTION void fly(const BallRules* rules, Ball* ball, scalar time) {
    const scalar fall = (scalar)rules->gravity * time;
    ball->x += ball->vx * time;
    ball->y += (ball->vy - fall / 2) * time;
    ball->vy -= fall;
}

/// When two balls meet within the substep, or NEVER. It is the same from either side. A pair that
/// overlaps is overdue: its time is negative, and the more so the deeper it is.
FUNCTION scalar meeting_time(const BallRules* rules, Ball a, Ball b) {
    const Offset offset = offset_between(rules, a, b);
    const scalar reach = a.radius + b.radius;
    const scalar ux = b.vx - a.vx;
    const scalar uy = b.vy - a.vy;
    const scalar closing = -(offset.x * ux + offset.y * uy);
    const scalar gap = squared_norm(offset.x, offset.y) - reach * reach;
    if (gap >= (closing + magnitude(closing)) * (scalar)rules->dt) return NEVER;
    if (gap < 0) {
        const scalar depth = gap / (reach * reach);
        return closing > 0 || depth < SCALAR(-0.002) ? depth : NEVER;
    }
    const scalar discriminant = closing * closing - squared_norm(ux, uy) * gap;
    if (discriminant <= 0) return NEVER;
    const scalar time = gap / (closing + root_of(discriminant));
    return time < (scalar)rules->dt ? time : NEVER;
}

/// In a pile, inelastic balls would collide ever more often, and sink into each other while they
/// wait their turn. So those that have sunk in part fast enough to be clear in ten substeps.
FUNCTION scalar parting_speed(const BallRules* rules, scalar closing, scalar overlap) {
    const scalar usual = (scalar)rules->restitution * closing;
    const scalar least = (overlap - (scalar)(rules->travel / 10)) / (10 * (scalar)rules->dt);
    if (rules->restitution == 1 || least <= usual) return usual;
    // Balls that overlap from the start would explode. Only a pile's weight calls for added speed.
    const scalar bearing = root_of(magnitude((scalar)rules->gravity)) / 4;
    const scalar most = closing > bearing ? closing : bearing;
    return least < most ? least : most;
}

/// Of two balls that touch or overlap. They are eased apart about their centre of mass.
FUNCTION void collide(const BallRules* rules, Ball* a, Ball* b) {
    const Offset offset = offset_between(rules, *a, *b);
    const scalar distance = root_of(squared_norm(offset.x, offset.y));
    const scalar nx = distance > 0 ? offset.x / distance : 1;
    const scalar ny = distance > 0 ? offset.y / distance : 0;
    const scalar b_share = cubed(a->radius) / (cubed(a->radius) + cubed(b->radius));
    const scalar a_share = cubed(b->radius) / (cubed(a->radius) + cubed(b->radius));

    const scalar overlap = a->radius + b->radius - distance;
    const scalar closing = (a->vx - b->vx) * nx + (a->vy - b->vy) * ny;
    if (closing > 0) {
        const scalar change = closing + parting_speed(rules, closing, overlap);
        a->vx -= a_share * change * nx;
        a->vy -= a_share * change * ny;
        b->vx += b_share * change * nx;
        b->vy += b_share * change * ny;
        a->collisions += 1;
        a->virial += cubed(a->radius) * a_share * change * (a->radius + b->radius);
    }
    if (overlap <= 0) return;
    const scalar most = (scalar)(rules->travel / 2);
    const scalar push = overlap < most ? overlap : most;
    a->x -= a_share * push * nx;
    a->y -= a_share * push * ny;
    b->x += b_share * push * nx;
    b->y += b_share * push * ny;
}

/// Along the outward normal of a wall.
typedef struct {
    scalar depth, speed;
} AtWall;

/// Takes a ball that is inside a wall back to its impact, and on from there. `pull` is gravity.
FUNCTION AtWall rebound(AtWall ball, scalar pull, scalar restitution) {
    const scalar squared = ball.speed * ball.speed - 2 * pull * ball.depth;
    if (squared <= 0) {
        // Another has pushed it in, and it lacks the energy to rise.
        const AtWall elastic = {ball.depth, ball.speed > 0 ? -ball.speed : ball.speed};
        const AtWall resting = {0, 0};
        return restitution == 1 ? elastic : resting;
    }
    const scalar impact = root_of(squared);
    const AtWall leaving = {0, ball.speed > 0 ? -restitution * impact : -impact};
    if (ball.speed <= 0) return leaving;
    const scalar since = 2 * ball.depth / (ball.speed + impact);
    const AtWall flown = {(leaving.speed + pull * since / 2) * since, leaving.speed + pull * since};
    return flown.depth < 0 ? flown : leaving;
}

FUNCTION void confine_along(const BallRules* rules, int axis, scalar radius, scalar* x, scalar* v) {
    const scalar limit = 1 - radius;
    if (magnitude(*x) <= limit) return;
    if (rules->period[axis] > 0) {
        *x = within_period(*x, rules->period[axis]);
        return;
    }
    const scalar side = *x > 0 ? 1 : -1;
    const AtWall before = {side * *x - limit, side * *v};
    const scalar pull = axis == 1 ? -side * (scalar)rules->gravity : 0;
    const AtWall after = rebound(before, pull, (scalar)rules->restitution);
    *x = side * (limit + after.depth);
    *v = side * after.speed;
}

FUNCTION void confine(const BallRules* rules, Ball* ball) {
    confine_along(rules, 0, ball->radius, &ball->x, &ball->vx);
    confine_along(rules, 1, ball->radius, &ball->y, &ball->vy);
}

#endif
