// In a substep each pair that would meet lays claim to its two balls, and the earliest claim on a
// ball wins. A pair that wins both collides, at the exact time. The others have to wait for the
// next substep, in which they go first. So no ball is in two collisions at once, and nothing
// depends on the order of the balls.
#include "balls/kernels/motion.h"
#include "neighbors/kernels/walk.h"

#define NO_CLAIM 0xffffffffU

FUNCTION float faster(float a, float b) { return a > b ? a : b; }

/// For the cell list, and for the choice of the next substeps.
KERNEL void survey_balls(uint count, GLOBAL const scalar* state, GLOBAL double* rows,
                         GLOBAL uint* report) {
    GROUP_ARRAY(float, scratch, GROUP_SIZE);
    float most = 0;
    FOR_EACH_POINT (i, count) {
        const Ball ball = CONST_BALLS(state)[i];
        rows[2 * i] = ball.x;
        rows[2 * i + 1] = ball.y;
        most = faster(most, (float)squared_norm(ball.vx, ball.vy));
    }
    FOLD_OVER_GROUP(most, scratch, faster)
    union {
        float number;
        uint bits;
    } squared;
    squared.number = most;
    if (item_id() == 0) fetch_max(report + REPORT_SQUARED_SPEED, squared.bits);
}

KERNEL void reorder_balls(uint count, GLOBAL const uint* order, GLOBAL const scalar* state,
                          GLOBAL scalar* sorted, GLOBAL uint* winners) {
    FOR_EACH_POINT (i, count) {
        BALLS(sorted)[i] = CONST_BALLS(state)[order[i]];
        winners[i] = NO_CLAIM;
    }
}

/// An item keeps so many pairs until it knows their place. For more it searches again.
enum { KEPT_PAIRS = 8 * POINTS_PER_GROUP / GROUP_SIZE };

/// Counts the item's pairs. It writes them into `kept`, or else up to `room` of them into `pairs`.
FUNCTION uint find_pairs(uint count, CellGrid grid, double skin, GLOBAL const uint* starts,
                         GLOBAL const Coordinates* positions, GLOBAL const Ball* balls,
                         BallPair* kept, GLOBAL BallPair* pairs, uint room) {
    uint found = 0;
    FOR_EACH_POINT (i, count) {
        const double radius = balls[i].radius;
        for (Walk walk = walk_ahead(grid, positions[i], (uint)i + 1);
             next_run(grid, starts, &walk);) {
            for (uint j = walk.first; j < walk.end; ++j) {
                const double reach = radius + balls[j].radius + skin;
                const bool is_near = squared_length(offset_to(&walk, positions[j])) < reach * reach;
                const BallPair pair = {(uint)i, j};
                // A CPU writes every candidate, which spares it a branch that it cannot foresee.
                if ((GROUP_SIZE == 1 || is_near) && found < KEPT_PAIRS) kept[found] = pair;
                if (found < room) pairs[found] = pair;
                found += is_near;
            }
        }
    }
    return found;
}

KERNEL void list_pairs(BallRules rules, CellGrid grid, double skin, GLOBAL const uint* starts,
                       GLOBAL const Coordinates* positions, GLOBAL const scalar* state,
                       GLOBAL BallPair* pairs, GLOBAL uint* report) {
    GROUP_ARRAY(uint, share, 1);
    BallPair kept[KEPT_PAIRS];
    GLOBAL const Ball* balls = CONST_BALLS(state);
    const uint own = find_pairs(rules.count, grid, skin, starts, positions, balls, kept, pairs, 0);
    const uint first = reserve_together(share, report + REPORT_PAIRS, own);
    if ((wide)first + own > rules.pair_room) return;
    if (own > KEPT_PAIRS) {
        find_pairs(rules.count, grid, skin, starts, positions, balls, kept, pairs + first, own);
    } else {
        for (uint n = 0; n < own; ++n) pairs[first + n] = kept[n];
    }
}

/// None if they had no room, which voids the leg.
FUNCTION uint pair_count(const BallRules* rules, GLOBAL const uint* report) {
    return report[REPORT_PAIRS] > rules->pair_room ? 0 : report[REPORT_PAIRS];
}

/// Eight bits of the time, and then bits that no other pair with one of these balls has.
FUNCTION uint claim_of(const BallRules* rules, scalar time, Ball a, Ball b) {
    const scalar rank = time < 0 ? 1 - root_of(-time) : 1 + time / (scalar)rules->dt;
    return (uint)(127 * rank) << 24 | ((uint)a.id ^ (uint)b.id);
}

KERNEL void lay_claims(BallRules rules, GLOBAL const scalar* state, GLOBAL const BallPair* pairs,
                       GLOBAL uint* claims, GLOBAL uint* winners, GLOBAL uint* report) {
    const uint count = pair_count(&rules, report);
    FOR_EACH_POINT (n, count) {
        const BallPair pair = pairs[n];
        const Ball a = CONST_BALLS(state)[pair.first];
        const Ball b = CONST_BALLS(state)[pair.second];
        const scalar time = meeting_time(&rules, a, b);
        claims[n] = NO_CLAIM;
        if (time == NEVER) continue;
        claims[n] = claim_of(&rules, time, a, b);
        fetch_min(winners + pair.first, claims[n]);
        fetch_min(winners + pair.second, claims[n]);
        const scalar crushed = 1 - (scalar)(2 * rules.travel) / (a.radius + b.radius);
        if (1 + time < crushed * crushed) fetch_or(report + REPORT_CRUSH, 1U);
    }
}

/// After their collision two balls fly backwards, to where they would have had to begin the
/// substep.
KERNEL void collide_pairs(BallRules rules, GLOBAL const BallPair* pairs, GLOBAL const uint* claims,
                          GLOBAL const uint* winners, GLOBAL const uint* report,
                          GLOBAL scalar* state) {
    GLOBAL Ball* balls = BALLS(state);
    const uint count = pair_count(&rules, report);
    FOR_EACH_POINT (n, count) {
        if (claims[n] == NO_CLAIM) continue;
        const BallPair pair = pairs[n];
        if (winners[pair.first] != claims[n] || winners[pair.second] != claims[n]) continue;
        const bool is_in_order = balls[pair.first].id < balls[pair.second].id;
        const uint i = is_in_order ? pair.first : pair.second;
        const uint j = is_in_order ? pair.second : pair.first;
        Ball a = balls[i];
        Ball b = balls[j];
        const scalar meeting = meeting_time(&rules, a, b);
        const scalar time = meeting > 0 ? meeting : 0;
        fly(&rules, &a, time);
        fly(&rules, &b, time);
        collide(&rules, &a, &b);
        fly(&rules, &a, -time);
        fly(&rules, &b, -time);
        balls[i] = a;
        balls[j] = b;
    }
}

KERNEL void fly_balls(BallRules rules, GLOBAL scalar* state, GLOBAL uint* winners) {
    FOR_EACH_POINT (i, rules.count) {
        Ball ball = BALLS(state)[i];
        fly(&rules, &ball, (scalar)rules.dt);
        confine(&rules, &ball);
        BALLS(state)[i] = ball;
        winners[i] = NO_CLAIM;
    }
}
