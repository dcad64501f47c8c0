// What the host tells the kernels of balls, and what they tell it.
#ifndef WHORL_BALLS_KERNELS_TYPES_H
#define WHORL_BALLS_KERNELS_TYPES_H

#include "device/orderless.h"

/// A ball is a record of so many scalars. Its mass goes by its radius cubed.
enum {
    BALL_X,
    BALL_Y,
    BALL_RADIUS,
    BALL_ID,  ///< its place in the input, from 0
    BALL_VX,
    BALL_VY,
    BALL_COLLISIONS,  ///< since the last tally, with balls of higher ids
    BALL_VIRIAL,      ///< of those: impulse times distance
    BALL_SCALARS
};

// NOLINTBEGIN(modernize-avoid-c-arrays): OpenCL C has no other

/// The box reaches from -1 to 1, and gravity pulls along -y.
typedef struct {
    double period[2];  ///< 0 between walls, else 2
    double gravity, restitution;
    double dt;
    double travel;  ///< no ball is meant to go farther in a substep
    unsigned count;
    unsigned pair_room;
} BallRules;

/// Two balls that are near each other, by their places in the state.
typedef struct {
    unsigned first, second;
} BallPair;

/// The words of a leg's report.
enum {
    REPORT_SQUARED_SPEED,  ///< the bits of the greatest, as a float
    REPORT_CRUSH,          ///< whether two balls have overlapped by over twice `travel`
    REPORT_PAIRS,          ///< even if they had no room
    REPORT_WORDS
};

/// With the radius cubed for the mass.
enum { TALLY_MV2, TALLY_MY, TALLY_MVX, TALLY_MVY, TALLY_COLLISIONS, TALLY_VIRIAL, TALLY_KINDS };

typedef struct {
    OrderlessSum sums[TALLY_KINDS];
} BallTally;

enum { SHOW_COLOUR = BALL_SCALARS, SHOW_SPEED, SHOW_MASS };

typedef struct {
    double low[2], high[2];
    double mass_per_cube;
    int quantity;    ///< a scalar of the record, or one of SHOW_
    unsigned share;  ///< of the balls in the box, those whose hash is no greater are taken
    unsigned room;
} BallWindow;

// NOLINTEND(modernize-avoid-c-arrays)

#endif
