// Sums over the balls, and what a screen needs of them.
#include "balls/kernels/ball.h"
#include "device/kernels/orderless.h"

FUNCTION BallTally empty_tally() {
    BallTally tally;
    UNROLL for (int n = 0; n < TALLY_KINDS; ++n) tally.sums[n] = empty_sum();
    return tally;
}

FUNCTION BallTally merged_tallies(BallTally a, BallTally b) {
    UNROLL for (int n = 0; n < TALLY_KINDS; ++n) a.sums[n] = merged_sums(a.sums[n], b.sums[n]);
    return a;
}

/// It takes the collisions off the balls.
KERNEL void tally_balls(wide count, GLOBAL scalar* state, GLOBAL BallTally* parts) {
    GROUP_ARRAY(BallTally, scratch, GROUP_SIZE);
    BallTally tally = empty_tally();
    const wide end = count * (group_id() + 1) / group_count();
    for (wide i = count * group_id() / group_count() + item_id(); i < end; i += GROUP_SIZE) {
        GLOBAL Ball* ball = BALLS(state) + i;
        const double mass = (double)ball->radius * ball->radius * ball->radius;
        const double vx = ball->vx;
        const double vy = ball->vy;
        add_term(&tally.sums[TALLY_MV2], mass * (vx * vx + vy * vy));
        add_term(&tally.sums[TALLY_MY], mass * ((double)ball->y + 1));
        add_term(&tally.sums[TALLY_MVX], mass * vx);
        add_term(&tally.sums[TALLY_MVY], mass * vy);
        add_term(&tally.sums[TALLY_COLLISIONS], ball->collisions);
        add_term(&tally.sums[TALLY_VIRIAL], ball->virial);
        ball->collisions = ball->virial = 0;
    }
    FOLD_OVER_GROUP(tally, scratch, merged_tallies)
    if (item_id() == 0) parts[group_id()] = tally;
}

/// As one group.
KERNEL void close_tally(int count, GLOBAL const BallTally* parts, GLOBAL double* values) {
    GROUP_ARRAY(BallTally, scratch, GROUP_SIZE);
    BallTally tally = empty_tally();
    for (int n = item_id(); n < count; n += GROUP_SIZE) tally = merged_tallies(tally, parts[n]);
    FOLD_OVER_GROUP(tally, scratch, merged_tallies)
    if (item_id() != 0) return;
    UNROLL for (int n = 0; n < TALLY_KINDS; ++n) values[n] = value_of_sum(tally.sums[n]);
}

FUNCTION bool is_taken(BallWindow window, Ball ball) {
    return ball.x + ball.radius >= window.low[0] && ball.x - ball.radius <= window.high[0] &&
           ball.y + ball.radius >= window.low[1] && ball.y - ball.radius <= window.high[1] &&
           (uint)ball.id * 0x9E3779B9U <= window.share;
}

FUNCTION float shown_value(BallWindow window, GLOBAL const Ball* ball, GLOBAL const uint* colours) {
    if (window.quantity == SHOW_COLOUR) return (float)colours[(uint)ball->id];
    if (window.quantity == SHOW_SPEED) return (float)root_of(squared_norm(ball->vx, ball->vy));
    if (window.quantity == SHOW_MASS) return (float)(window.mass_per_cube * cubed(ball->radius));
    return (float)((GLOBAL const scalar*)ball)[window.quantity];
}

/// Adds their number to `total`, and writes as many as there is room for, as five floats each.
KERNEL void pick_balls(BallWindow window, uint count, GLOBAL const scalar* state,
                       GLOBAL const uint* colours, GLOBAL float* sprites, GLOBAL uint* total) {
    GROUP_ARRAY(uint, share, 1);
    uint own = 0;
    FOR_EACH_POINT (i, count) own += is_taken(window, CONST_BALLS(state)[i]);
    uint at = reserve_together(share, total, own);
    FOR_EACH_POINT (i, count) {
        GLOBAL const Ball* ball = CONST_BALLS(state) + i;
        if (at >= window.room || !is_taken(window, *ball)) continue;
        GLOBAL float* sprite = sprites + 5 * (wide)at++;
        sprite[0] = (float)ball->x;
        sprite[1] = (float)ball->y;
        sprite[2] = 0;
        sprite[3] = (float)ball->radius;
        sprite[4] = shown_value(window, ball, colours);
    }
}
