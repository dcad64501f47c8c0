// The laws of `pair_style gran/hooke` and its kin.
#ifndef WHORL_GRAINS_KERNELS_CLASSIC_LAW_H
#define WHORL_GRAINS_KERNELS_CLASSIC_LAW_H

#include "grains/kernels/contact.h"

/// The normal part. Hertz's law is Hooke's with all its coefficients scaled by the radius of the
/// contact's area.
FUNCTION real normal_scale(ContactLaw law, Contact contact) {
    if (law.normal == NORMAL_HOOKE) return splat(1.0);
    return square_root(larger(contact.overlap, splat(0.0)) * contact.radius);
}

/// The damping part.
FUNCTION real damped(ContactLaw law, Contact contact, real elastic, real separating) {
    const real force = fma(-law.gamma_n * contact.mass, separating, elastic);
    return law.damping == DAMPING_NEVER_PULLS ? larger(splat(0.0), force) : force;
}

/// The forces of a contact if it does not slide.
typedef struct {
    real pushing;
    Vector shear, stretch, dashpot;
    mask is_slack;  ///< its spring has no length, and then it slides without friction
} Trial;

/// The tangential part is a spring and a dashpot. `dt` is 0 in the evaluation that opens a run.
FUNCTION Trial trial_forces(ContactLaw law, Contact contact, double dt, Vector spring) {
    const Vector normal = contact.normal;
    const real separating = dot_product(contact.velocity, normal);
    const Vector slip = slip_of(contact, separating);
    const real scale = normal_scale(law, contact);

    Trial trial;
    trial.pushing = scale * damped(law, contact, law.kn * contact.overlap, separating);
    trial.dashpot = times(law.gamma_t * contact.mass, slip);
    trial.stretch = no_vector();
    trial.is_slack = lanes_below(0);
    if (law.tangential == TANGENTIAL_SPRING) {
        const Vector stretch = plus_times(spring, splat(dt), slip);
        trial.is_slack = dot_product(stretch, stretch) == 0;
        trial.stretch = stretch;
        if (dt != 0) trial.stretch = plus_times(stretch, -dot_product(stretch, normal), normal);
    }
    trial.shear = times(-scale, plus_times(trial.dashpot, splat(law.kt), trial.stretch));
    return trial;
}

/// Coulomb's limit. A spring that slides is shortened to give just that force.
FUNCTION void limit_friction(ContactLaw law, Trial* trial) {
    const real limit = law.friction * fabs(trial->pushing);
    const real squared = dot_product(trial->shear, trial->shear);
    const mask slides = squared > limit * limit;
    if (LANES == 1 && !any_lane(slides)) return;

    const real share = trial->is_slack ? splat(0.0) : limit * reciprocal(square_root(squared));
    const Vector lag = times(splat(law.inverse_kt), trial->dashpot);
    const Vector shortened = minus(times(share, plus(trial->stretch, lag)), lag);
    trial->stretch = either(slides & !trial->is_slack, shortened, trial->stretch);
    trial->shear = times(slides ? share : splat(1.0), trial->shear);
}

FUNCTION Response classic_response(Trial trial, History* history) {
    const Response response = {trial.pushing, trial.shear, no_vector(), splat(0.0)};
    history->stretch = trial.stretch;
    return response;
}

#endif
