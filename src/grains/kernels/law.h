// Any contact law. Each treats the two grains of a pair exactly alike, so each of them can evaluate
// it for itself and keep its own copy of the history.
#ifndef WHORL_GRAINS_KERNELS_LAW_H
#define WHORL_GRAINS_KERNELS_LAW_H

#include "grains/kernels/classic_law.h"
#include "grains/kernels/granular_law.h"

/// `dt` is 0 in the evaluation that opens a run. A CPU takes pairs through the same stages one at a
/// time.
FUNCTION Response respond(ContactLaw law, Contact contact, double dt, History* history) {
    if (!is_granular(law)) {
        Trial trial = trial_forces(law, contact, dt, history->stretch);
        limit_friction(law, &trial);
        return classic_response(trial, history);
    }
    const Pressure pressure = normal_part(law, contact);
    const Response response = {pressure.pushing, sliding_part(law, contact, pressure, dt, history),
                               rolling_part(law, contact, pressure, dt, history),
                               twisting_part(law, contact, pressure, dt, history)};
    return response;
}

FUNCTION Load load_of(ContactLaw law, Contact contact, Response response) {
    const Vector normal = contact.normal;
    Load on_grain = {plus_times(response.shear, response.pushing, normal),
                     times(-contact.lever, cross_product(normal, response.shear))};
    if (is_rolling(law)) {
        on_grain.torque =
            plus_times(on_grain.torque, contact.radius, cross_product(normal, response.rolling));
    }
    if (is_twisting(law)) on_grain.torque = plus_times(on_grain.torque, response.twisting, normal);
    return on_grain;
}

#endif
