// The contact law, for pairs and walls alike. It is exactly antisymmetric, so each of two grains
// can evaluate it for itself and keep its own copy of the spring.
#ifndef WHORL_GRAINS_KERNELS_LAW_H
#define WHORL_GRAINS_KERNELS_LAW_H

#include "device/dialect/quads.h"
#include "grains/kernels/types.h"

/// As one grain sees it.
typedef struct {
    Vector offset;    ///< of its centre, from the other's or from the wall
    real reach;       ///< the distance at which they touch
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

/// Hertz's law is Hooke's with all its coefficients scaled by the radius of the contact's area.
FUNCTION real normal_scale(ContactLaw law, Contact contact, real overlap) {
    if (law.normal == NORMAL_HOOKE) return splat(1.0);
    return square_root(larger(overlap, splat(0.0)) * contact.radius);
}

FUNCTION real damped(ContactLaw law, Contact contact, real elastic, real separating) {
    const real force = fma(-law.gamma_n * contact.mass, separating, elastic);
    return law.damping == DAMPING_NEVER_PULLS ? larger(splat(0.0), force) : force;
}

/// A spring and a dashpot, up to Coulomb's limit. `dt` is 0 in the evaluation that opens a run.
FUNCTION Vector tangential_force(ContactLaw law, Contact contact, Vector normal, Vector slip,
                                 real scale, real limit, double dt, Vector* spring) {
    const Vector dashpot = times(law.gamma_t * contact.mass, slip);
    Vector stretch = no_vector();
    mask is_slack = lanes_below(0);
    if (law.tangential == TANGENTIAL_SPRING) {
        stretch = plus_times(*spring, splat(dt), slip);
        is_slack = dot_product(stretch, stretch) == 0;
        if (dt != 0) stretch = plus_times(stretch, -dot_product(stretch, normal), normal);
    }
    const Vector force = times(-scale, plus_times(dashpot, splat(law.kt), stretch));
    const real squared = dot_product(force, force);
    const mask slides = squared > limit * limit;
    *spring = stretch;
    if (!any_lane(slides)) return force;

    const real share = limit * reciprocal(square_root(squared));
    const Vector lag = times(splat(law.inverse_kt), dashpot);
    const Vector shortened = minus(times(share, plus(stretch, lag)), lag);
    *spring = either(slides, either(is_slack, stretch, shortened), stretch);
    return either(slides, times(is_slack ? splat(0.0) : share, force), force);
}

FUNCTION Load contact_load(ContactLaw law, Contact contact, double dt, Vector* spring) {
    const real distance = square_root(dot_product(contact.offset, contact.offset));
    const Vector normal = times(reciprocal(distance), contact.offset);
    const real overlap = contact.reach - distance;
    const real separating = dot_product(contact.velocity, normal);
    const Vector slip =
        plus(plus_times(contact.velocity, -separating, normal), cross_product(normal, contact.rim));

    const real scale = normal_scale(law, contact, overlap);
    const real pushing = scale * damped(law, contact, law.kn * overlap, separating);
    const Vector shear = tangential_force(law, contact, normal, slip, scale,
                                          law.friction * fabs(pushing), dt, spring);
    const Load on_grain = {plus_times(shear, pushing, normal),
                           times(-contact.lever, cross_product(normal, shear))};
    return on_grain;
}

#endif
