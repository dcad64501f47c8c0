// What the host and the MHD kernels pass to each other.
#ifndef WHORL_MHD_KERNELS_TYPES_H
#define WHORL_MHD_KERNELS_TYPES_H

#include "stencil/kernels/types.h"

/// Half the order of the differences.
enum { MHD_REACH = 3 };

/// The fields, numbered as `Variable` is.
enum { LNRHO, VELOCITY, POTENTIAL = VELOCITY + 3, ENTROPY = POTENTIAL + 3, SHOCK, MHD_FIELDS };

enum {
    WITH_ENTROPY = 1,
    WITH_MAGNETIC = 2,
    WITH_UPWIND = 4,
    WITH_SHOCK = 8,
    WITH_FORCING = 16,
    WITH_SPEEDS_APART = 32  ///< as the rule for dt that is not additive wants them
};

/// The maxima from which dt is found. The additive rule has its whole speed in the first. An
/// extension has one more: the negative of its own limit.
enum { FLOW_SPEED, ALFVEN_SPEED_SQUARED, SHOCK_STRENGTH, MHD_MEASURES };

/// A draw of the forcing. The table has the cosines of k x along an axis, and then their sines.
typedef struct {
    Coefficient of_cosine[3], of_sine[3];
    int cosines[3], sines[3];  ///< where they start
} Push;

typedef struct {
    int switches;
    Coefficient viscosity, compressive_viscosity, bulk_viscosity, shock_viscosity;
    Coefficient resistivity, per_permeability, ohmic;  ///< the last is eta / mu0
    Coefficient sound_squared, per_heat_capacity, conductivity;
    /// ln T = lnT0 + of_entropy * s + of_lnrho * (ln rho - lnrho0)
    Coefficient of_entropy, of_lnrho, lnrho0, per_temperature0;
    Push push;
} MhdModel;

typedef struct {
    double advective, diffusive;  ///< cdt h and cdtv h^2
    double sound_squared, diffusivity, shock_viscosity;
    double fixed_dt;  ///< or 0
    double kick_per_root_dt, forcing_start;
    int additive;
} ClockRule;

typedef struct {
    double min, max, squares;
} Tally;

/// What is tallied: the fields, and then these.
enum { TALLY_B = SHOCK + 1, TALLY_SPEED = TALLY_B + 3, TALLY_STRENGTH, TALLY_ALFVEN, TALLIES };

#endif
