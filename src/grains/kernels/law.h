// The contact law, for pairs and walls alike. It is exactly antisymmetric, so each of two grains
// can evaluate it for itself and keep its own copy of the spring.
#ifndef WHORL_GRAINS_KERNELS_LAW_H
#define WHORL_GRAINS_KERNELS_LAW_H

#include "device/dialect/quads.h"
#include "grains/kernels/types.h"

/// As one grain sees it.
typedef struct {
    Vector normal;  ///< towards its centre, from the other's or from the wall
    real distance, overlap;
    real radius;      ///< reduced; only for Hertz's law
    real mass;        ///< reduced
    Vector velocity;  ///< against the other
    Vector rim;       ///< the sum of radius times spin
    real lever;       ///< its own radius
} Contact;

/// On that grain.
typedef struct {
    Vector force, torque;
} Load;

/// `reach` is the distance at which they touch.
FUNCTION void set_geometry(Contact* contact, Vector offset, real reach) {
    contact->distance = square_root(dot_product(offset, offset));
    contact->normal = times(reciprocal(contact->distance), offset);
    contact->overlap = reach - contact->distance;
}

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
    const Vector slip =
        plus(plus_times(contact.velocity, -separating, normal), cross_product(normal, contact.rim));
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

FUNCTION Load load_of(Contact contact, Trial trial) {
    const Load on_grain = {plus_times(trial.shear, trial.pushing, contact.normal),
                           times(-contact.lever, cross_product(contact.normal, trial.shear))};
    return on_grain;
}

FUNCTION real virial_of(Contact contact, Load on_grain) {
    return contact.distance * dot_product(contact.normal, on_grain.force);
}

/// The whole law. A CPU takes pairs through the same stages one at a time.
FUNCTION Load contact_load(ContactLaw law, Contact contact, double dt, Vector* spring) {
    Trial trial = trial_forces(law, contact, dt, *spring);
    limit_friction(law, &trial);
    *spring = trial.stretch;
    return load_of(contact, trial);
}

#endif
