// The rule of the original program, with its defects: it turns back balls that already part, and
// its push ignores their masses.
#include "balls/kernels/ball.h"

FUNCTION void push_and_bounce(GLOBAL Ball* a, GLOBAL Ball* b) {
    const scalar reach = a->radius + b->radius;
    const scalar squared = squared_norm(b->x - a->x, b->y - a->y);
    if (squared > reach * reach || squared == 0) return;
    const scalar nx = (b->x - a->x) / root_of(squared);
    const scalar ny = (b->y - a->y) / root_of(squared);
    const scalar x = (a->x + b->x) / 2;
    const scalar y = (a->y + b->y) / 2;
    a->x = x - a->radius * nx;
    a->y = y - a->radius * ny;
    b->x = x + b->radius * nx;
    b->y = y + b->radius * ny;

    const scalar parting = (b->vx - a->vx) * nx + (b->vy - a->vy) * ny;
    const scalar change = 2 * parting / (cubed(a->radius) + cubed(b->radius));
    a->vx += cubed(b->radius) * change * nx;
    a->vy += cubed(b->radius) * change * ny;
    b->vx -= cubed(a->radius) * change * nx;
    b->vy -= cubed(a->radius) * change * ny;
    a->collisions += 1;
    a->virial -= cubed(a->radius) * cubed(b->radius) * change * reach;
}

FUNCTION void clamp_and_reverse(scalar limit, GLOBAL scalar* x, GLOBAL scalar* v) {
    if (*x > -limit && *x < limit) return;
    *x = *x > 0 ? limit : -limit;
    *v = -*v;
}

/// As one group. Round k has the pairs of i and i ^ k, and sees what the rounds before it did.
KERNEL void replay_frame(BallRules rules, GLOBAL scalar* state) {
    GLOBAL Ball* balls = BALLS(state);
    const scalar dt = (scalar)rules.dt;
    for (uint i = item_id(); i < rules.count; i += GROUP_SIZE) {
        balls[i].vy -= (scalar)rules.gravity * dt;
        balls[i].x += balls[i].vx * dt;
        balls[i].y += balls[i].vy * dt;
    }
    const uint rounds = rules.count > 1 ? 2U << highest_one(rules.count - 1) : 0;
    for (uint k = 1; k < rounds; ++k) {
        sync_group_and_buffers();
        const uint below = (1U << highest_one(k)) - 1;
        for (uint pair = item_id(); pair < rounds / 2; pair += GROUP_SIZE) {
            const uint i = (pair & ~below) << 1 | (pair & below);
            if ((i ^ k) < rules.count) push_and_bounce(balls + i, balls + (i ^ k));
        }
    }
    sync_group_and_buffers();
    for (uint i = item_id(); i < rules.count; i += GROUP_SIZE) {
        clamp_and_reverse(1 - balls[i].radius, &balls[i].x, &balls[i].vx);
        clamp_and_reverse(1 - balls[i].radius, &balls[i].y, &balls[i].vy);
    }
}
