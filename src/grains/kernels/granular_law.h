// The laws of `pair_style granular`: a normal part, and resistances to sliding, rolling and
// twisting, after Luding (2008), Marshall (2009) and Thornton, Cummins and Cleary (2013).
#ifndef WHORL_GRAINS_KERNELS_GRANULAR_LAW_H
#define WHORL_GRAINS_KERNELS_GRANULAR_LAW_H

#include "device/kernels/exponential.h"
#include "grains/kernels/contact.h"

/// What the normal part tells the others.
typedef struct {
    real pushing, separating;
    real patch;    ///< the radius of the contact's area
    real damping;  ///< force per speed
    real bearing;  ///< the normal force to which friction is proportional
} Pressure;

FUNCTION bool is_jkr(ContactLaw law) { return MAY_HAVE(JKR_LAWS) && law.normal == NORMAL_JKR; }

/// A JKR contact, once made, lasts until the gap at which it takes the pull-off force.
FUNCTION mask is_held(ContactLaw law, Contact contact, mask was_touching) {
    if (!is_jkr(law)) return contact.overlap >= 0;
    const real neck = law.granular.adhesion * contact.radius;
    const real gap = -contact.overlap * contact.radius;
    return (gap <= 0) | (was_touching & (16 * gap * gap * gap < 3 * neck * neck * neck * neck));
}

/// The root s of JKR's radius: s⁴ = `neck` s + `area`. The closed form needs a cube root, which
/// libraries round differently. The guess is within a seventh, so five of Newton's steps suffice.
FUNCTION real jkr_root(real neck, real area) {
    const real at_rest = exponential(4.0 / 3 * LN_2 * (exponent_of(neck) + 0.5));
    real root = square_root(square_root(fma(1.1, larger(area, -0.3 * at_rest), at_rest)));
    UNROLL for (int n = 0; n < 5; ++n) {
        const real cube = root * root * root;
        root = fma(3 * cube, root, area) * reciprocal(fma(4.0, cube, -neck));
    }
    return root;
}

FUNCTION Pressure normal_part(ContactLaw law, Contact contact) {
    Pressure pressure;
    const real pull_off = law.granular.pull_off * contact.radius;
    real elastic;
    if (is_jkr(law)) {
        const real root =
            jkr_root(2 * law.granular.adhesion * contact.radius, contact.overlap * contact.radius);
        const real cube = root * root * root;
        pressure.patch = root * root;
        elastic = law.kn * cube * fma(cube, reciprocal(contact.radius), -3 * law.granular.adhesion);
    } else {
        pressure.patch = square_root(larger(contact.overlap, splat(0.0)) * contact.radius);
        elastic = law.kn * contact.overlap;
        if (law.normal != NORMAL_HOOKE) elastic = fma(elastic, pressure.patch, -pull_off);
    }

    const int dashpot = law.granular.dashpot;
    real weight = dashpot == DASHPOT_VELOCITY ? splat(1.0) : contact.mass;
    if (dashpot == DASHPOT_VISCOELASTIC) weight *= pressure.patch;
    if (dashpot == DASHPOT_TSUJI) {
        weight = square_root(weight * law.kn *
                             (law.normal == NORMAL_HOOKE ? splat(1.0) : pressure.patch));
    }
    pressure.damping = law.gamma_n * weight;
    pressure.separating = dot_product(contact.velocity, contact.normal);
    pressure.pushing = fma(-pressure.damping, pressure.separating, elastic);
    if (law.damping == DAMPING_NEVER_PULLS) pressure.pushing = larger(splat(0.0), pressure.pushing);
    pressure.bearing =
        fabs(law.normal >= NORMAL_DMT ? fma(2.0, pull_off, elastic) : pressure.pushing);
    return pressure;
}

/// 0 for what is too small to divide by.
FUNCTION real reciprocal_or_zero(real x) { return x > 1e-300 ? reciprocal(x) : splat(0.0); }

/// Turns a spring into the tangent plane, if what sticks out is above `slight`. It keeps its
/// length.
FUNCTION Vector turned_flat(Vector spring, Vector normal, real stiffness, real slight) {
    const real along = dot_product(spring, normal);
    const mask turns = fabs(along) * stiffness > slight;
    if (!any_lane(turns)) return spring;
    const Vector flat = plus_times(spring, -along, normal);
    const real ratio = dot_product(spring, spring) * reciprocal_or_zero(dot_product(flat, flat));
    return either(turns, times(square_root(ratio), flat), spring);
}

/// The force of a spring and a dashpot in the tangent plane, up to `limit`. Beyond that the spring
/// is shortened to give just that force, and one without length gives none. It grows by `growth`,
/// unless the step has no length.
FUNCTION Vector resisted(Vector* spring, Vector normal, real stiffness, Vector dashpot, real limit,
                         bool grows, Vector growth) {
    if (grows) *spring = plus(turned_flat(*spring, normal, stiffness, 1e-10 * limit), growth);
    const Vector against = plus_times(dashpot, stiffness, *spring);
    const real squared = dot_product(against, against);
    const mask slides = squared > limit * limit;
    real share = splat(1.0);
    if (any_lane(slides)) {
        const mask is_slack = dot_product(*spring, *spring) == 0;
        share = slides ? (is_slack ? splat(0.0) : limit * reciprocal(square_root(squared))) : share;
        const Vector held = minus(times(share, against), dashpot);
        *spring = either(slides & !is_slack, times(reciprocal_or_zero(stiffness), held), *spring);
    }
    return times(-share, against);
}

FUNCTION real tangential_stiffness(ContactLaw law, Pressure pressure) {
    return law.tangential == TANGENTIAL_MINDLIN ? law.kt * pressure.patch : splat(law.kt);
}

FUNCTION Vector sliding_part(ContactLaw law, Contact contact, Pressure pressure, double dt,
                             History* history) {
    const Vector slip = slip_of(contact, pressure.separating);
    const Vector dashpot = times(law.gamma_t * pressure.damping, slip);
    const real limit = law.friction * pressure.bearing;
    if (law.tangential == TANGENTIAL_VISCOUS) {
        const real size = square_root(dot_product(dashpot, dashpot));
        return times(size > limit ? -limit * reciprocal(size) : splat(-1.0), dashpot);
    }
    if (MAY_HAVE(THIRD_TRIPLE_LAWS) && law.granular.rescales) {
        const real kept = pressure.patch * reciprocal_or_zero(history->patch);
        history->stretch =
            times(pressure.patch < history->patch ? kept : splat(1.0), history->stretch);
        if (dt != 0) history->patch = pressure.patch;
    }
    const real stiffness = tangential_stiffness(law, pressure);
    const bool is_force = law.granular.keeps_force;
    return resisted(&history->stretch, contact.normal, is_force ? splat(1.0) : stiffness, dashpot,
                    limit, dt != 0, times(is_force ? dt * stiffness : splat(dt), slip));
}

FUNCTION bool is_rolling(ContactLaw law) { return MAY_HAVE(ROLLING_LAWS) && law.granular.rolls; }

FUNCTION Vector rolling_part(ContactLaw law, Contact contact, Pressure pressure, double dt,
                             History* history) {
    if (!is_rolling(law)) return no_vector();
    const Resistance roll = law.granular.roll;
    const Vector velocity = times(contact.radius, cross_product(contact.turning, contact.normal));
    return resisted(&history->roll, contact.normal, splat(roll.stiffness),
                    times(splat(roll.damping), velocity), roll.friction * pressure.bearing, dt != 0,
                    times(splat(dt), velocity));
}

FUNCTION bool is_twisting(ContactLaw law) {
    return MAY_HAVE(THIRD_TRIPLE_LAWS) && law.granular.twisting != TWISTING_NONE;
}

/// Marshall's coefficients are those of sliding, integrated over the contact's area.
FUNCTION real twisting_part(ContactLaw law, Contact contact, Pressure pressure, double dt,
                            History* history) {
    if (!is_twisting(law)) return splat(0.0);
    real stiffness = splat(law.granular.twist.stiffness);
    real damping = splat(law.granular.twist.damping);
    real friction = splat(law.granular.twist.friction);
    if (law.granular.twisting == TWISTING_MARSHALL) {
        const real moment = 0.5 * pressure.patch * pressure.patch;
        stiffness = moment * tangential_stiffness(law, pressure);
        damping = moment * law.gamma_t * pressure.damping;
        friction = 2.0 / 3 * law.friction * pressure.patch;
    }
    const real rate = dot_product(contact.turning, contact.normal);
    const real twist = fma(dt, rate, history->twist);
    const real against = fma(stiffness, twist, damping * rate);
    const real limit = friction * pressure.bearing;
    const real slipping = (rate > 0 ? limit : splat(0.0)) - (rate < 0 ? limit : splat(0.0));
    const mask slips = fabs(against) > limit;
    history->twist = slips ? fma(-damping, rate, slipping) * reciprocal_or_zero(stiffness) : twist;
    return slips ? -slipping : -against;
}

#endif
