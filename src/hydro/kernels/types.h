// What the host and the hydro kernels pass to each other.
#ifndef WHORL_HYDRO_KERNELS_TYPES_H
#define WHORL_HYDRO_KERNELS_TYPES_H

#include "grid/layout.h"

#define GAMMA 1.4
#define SOUND_SAFETY 0.7
#define DIVERGENCE_SAFETY 0.7
#define SHORTEST_STEP 1e-7

enum { X_AXIS, Y_AXIS };

/// Masses, volumes and fluxes are all in units of one cell's volume, so a cell's mass is its
/// density, except between the two sweeps of the remap.
enum {
    // The state. The viscosity, kept as q/density, is made with the next dt at the end of a step.
    MASS,
    ENERGY,
    XVEL,
    YVEL,
    VISCOSITY,
    STATE_PLANES,
    // What the stages hand on; fields.h says more.
    PRESSURE = STATE_PLANES,
    STRESS,
    WORK,
    XDRIFT,
    YDRIFT,
    VOLUME_FLUX,
    DENSITY,
    PER_VOLUME,
    PER_MASS,
    PER_NODE_MASS,
    MASS_FLUX,
    ENERGY_FLUX,
    NODE_FLUX,
    XMOMENTUM_FLUX,
    YMOMENTUM_FLUX,
    QUANTITIES,
    // The moments of a step.
    START = 0,
    MOVED = QUANTITIES,      // after the Lagrangian step
    SWEPT = 2 * QUANTITIES,  // after the first sweep
    END = 3 * QUANTITIES,
    FIELDS = 4 * QUANTITIES
};

/// The planes that a whole step needs beside the state's, when each stage covers all points.
#define WORK_PLANES 8

/// The stages of a step, in order. The last three prepare the next step.
enum {
    PREDICT,
    ACCELERATE,
    FLUX_CALC,
    CORRECT,
    FIRST_CELL_FLUX,
    FIRST_CELL_UPDATE,
    FIRST_NODE_FLUX,
    FIRST_NODE_UPDATE,
    SECOND_CELL_FLUX,
    SECOND_CELL_UPDATE,
    SECOND_NODE_FLUX,
    SECOND_NODE_UPDATE,
    IDEAL_GAS,
    FIND_VISCOSITY,
    STAGES
};

/// How many passes over the walls' ghosts must come before a stage.
#define WALL_PASSES(stage)                                              \
    ((stage) == FIRST_NODE_FLUX || (stage) == SECOND_NODE_FLUX          \
         ? 2                                                            \
         : (int)((stage) == ACCELERATE || (stage) == FIRST_CELL_FLUX || \
                 (stage) == SECOND_CELL_FLUX || (stage) == FIND_VISCOSITY))

/// Points are numbered over the whole problem, whatever part of it a rank holds.
typedef struct {
    int nx, ny, pitch;
    int mirror_walls;
    Rect stored;  // the cells that the planes have room for
    double xmin, ymin, dx, dy;
    double per_dx, per_dy, half_per_dx, half_per_dy;
    double per_dx_squared, per_dy_squared;
    double sound_rate;  // 1 / (SOUND_SAFETY * min(dx, dy))^2
} Grid;

enum { EVERYWHERE, RECTANGLE, CIRCLE, POINT };

/// One state of the deck. A circle's centre and a point are at (xmin, ymin).
typedef struct {
    int geometry;
    double density, energy, xvel, yvel;
    double xmin, ymin, xmax, ymax, radius;
} Region;

/// The cell with the greatest squared rate 1/dt^2; of equals, the first by rows. NaN counts as
/// infinite.
typedef struct {
    double rate;
    int i, j;
} Peak;

#define PEAK_OUTRANKS(a, b) \
    ((a).rate > (b).rate || \
     ((a).rate == (b).rate && ((a).j < (b).j || ((a).j == (b).j && (a).i < (b).i))))

enum { BY_SOUND, BY_XVEL, BY_YVEL, BY_DIVERGENCE, BY_RISE, BY_MAXIMUM };

/// A block's peak, and which of its rates that is: -1 unless the cell is the block's own.
typedef struct {
    Peak peak;
    int limit;
} Bound;

enum { RUNNING, AT_END_TIME, COLLAPSED, NOT_FINITE };

/// The time reached, the next step's dt and what set it. It lives on the device, and kernels do
/// nothing once it has stopped, so the host can queue many steps without waiting.
typedef struct {
    double time, dt;
    double pace_x, pace_y;  // dt / (4 dx) and dt / (4 dy)
    Peak peak;
    int limit;
    int status;
} Clock;

typedef struct {
    double rise, longest, end_time;
} StepLimits;

/// Sums over cells, in units of one cell's volume.
typedef struct {
    double mass, internal_energy, kinetic_energy;
    double negative_cells;
} Totals;

/// The tiles along the walls, numbered in this order.
typedef struct {
    Tiling bottom, top, left, right;
} Frame;

#endif
