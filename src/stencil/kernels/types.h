// What the host and the engine's kernels pass to each other.
#ifndef WHORL_STENCIL_KERNELS_TYPES_H
#define WHORL_STENCIL_KERNELS_TYPES_H

#include "grid/volume_layout.h"

/// Where a GPU's items find their neighbours: see planes_cached.h and its like.
#define STRATEGY_CACHED 1
#define STRATEGY_STAGED 2
#define STRATEGY_SHARED 3

enum {
    /// The tiles that a strategy has in group memory; the shared one also those within its reach.
    BASIC_COPIES = 2,
    /// The vectors that a CPU differentiates together.
    RUN_VECTORS = 4
};

/// A constant in both precisions, so that one struct serves both and no kernel converts.
typedef struct {
    double full;
    float single;
} Coefficient;

/// What turns the weighted sums of differences.h into derivatives. A mixed derivative is filed
/// under the axis that it leaves out.
typedef struct {
    Coefficient first[3], second[3], mixed[3];
} Scales;

/// next = now + memory * (now - previous) + pace * dt * rate
typedef struct {
    double pace, memory;
    double lead;   ///< the time of `now` is so many dt after the step's start
    int stores;    ///< else the pass only measures
    int measures;  ///< and kicks, if it stores
} StageWeights;

/// The step that is under way. It lives on the device, so that the host need not wait for it.
typedef struct {
    double time, dt;
    double end_time;  ///< the step that reaches it is cut short to land on it
    double kick;      ///< for the model's `apply_kick`
    double last_dt, shortest_dt;
    int steps;  ///< taken in this batch
    int halt;   ///< unless this is TICKING, every kernel returns at once
} StepClock;

/// A dt has collapsed if it is so much shorter than the first.
#define COLLAPSE_FACTOR 1e-6

enum { TICKING, HALT_PAUSED, HALT_NOT_FINITE, HALT_COLLAPSED };

/// ghost(d) = of_mirror * f(d - gap) + of_wall * f(0) + offset + d * per_layer
typedef struct {
    double of_mirror, of_wall, offset, per_layer;
    double passing;  ///< f(d) changes its sign where f(0) has the opposite sign to this
    double pinned;
    int pins;  ///< f(0) first becomes `pinned`
    int gap;   ///< 1 if the wall lies between f(0) and the first ghost
} GhostRule;

#endif
