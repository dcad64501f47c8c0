// The equations of compressible MHD at a point.
#ifndef WHORL_MHD_KERNELS_EQUATIONS_H
#define WHORL_MHD_KERNELS_EQUATIONS_H

#include "device/kernels/exponential.h"
#include "mhd/kernels/fields.h"

/// -(u . grad) f
FUNCTION real advection(const MhdModel* model, const Point* p, int field) {
    const Vector u = vector_at(p, VELOCITY);
    const real central = -inner(u, gradient(p, field));
    if (!mhd_needs(model, field, UPWIND)) return central;
    return plus_inner(central, magnitudes(u), along_axes(p, field, UPWIND));
}

/// Twice the traceless rate of strain. An entry off the diagonal is filed under the third axis.
typedef struct {
    Vector diagonal, off;
} Strain;

FUNCTION Strain strain_of(const Point* p) {
    const Vector x = gradient(p, VELOCITY);
    const Vector y = gradient(p, VELOCITY + 1);
    const Vector z = gradient(p, VELOCITY + 2);
    const real trace = SCALAR(-2.0 / 3) * divergence(p, VELOCITY);
    const Strain strain = {plus_times(vector(trace, trace, trace), splat(2), vector(x.x, y.y, z.z)),
                           vector(y.z + z.y, x.z + z.x, x.y + y.x)};
    return strain;
}

/// a + strain . v
FUNCTION Vector plus_strained(Vector a, Strain s, Vector v) {
    return vector(plus_inner(a.x, vector(s.diagonal.x, s.off.z, s.off.y), v),
                  plus_inner(a.y, vector(s.off.z, s.diagonal.y, s.off.x), v),
                  plus_inner(a.z, vector(s.off.y, s.off.x, s.diagonal.z), v));
}

/// What the terms add up to. Heat is per mass or per volume.
typedef struct {
    Vector acceleration;
    real specific_heat, heat_density;
} Budget;

FUNCTION void add_viscosity(const MhdModel* model, const Point* p, Budget* budget) {
    const Strain strain = strain_of(p);
    const Vector shear = plus_strained(vector_laplacian(p, VELOCITY), strain, gradient(p, LNRHO));
    budget->acceleration =
        plus_times(plus_times(budget->acceleration, number(model->viscosity), shear),
                   number(model->compressive_viscosity), gradient_of_divergence(p, VELOCITY));
    if (!has(model, WITH_ENTROPY)) return;
    const real expansion = divergence(p, VELOCITY);
    const real squares =
        fma(SCALAR(0.5), inner(strain.diagonal, strain.diagonal), inner(strain.off, strain.off));
    budget->specific_heat = fma(number(model->viscosity), squares,
                                number(model->bulk_viscosity) * (expansion * expansion));
}

/// As in Astaroth, its heat has no factor of the density.
FUNCTION void add_shock_viscosity(const MhdModel* model, const Point* p, Budget* budget) {
    const real w = p->of[SHOCK][VALUE];
    const real expansion = divergence(p, VELOCITY);
    const Vector stress =
        plus_times(gradient_of_divergence(p, VELOCITY), expansion, gradient(p, LNRHO));
    const Vector force = plus_times(times(w, stress), expansion, gradient(p, SHOCK));
    budget->acceleration = plus_times(budget->acceleration, number(model->shock_viscosity), force);
    budget->heat_density = number(model->shock_viscosity) * w * (expansion * expansion);
}

/// Returns the rate of the vector potential.
FUNCTION Vector add_magnetism(const MhdModel* model, const Point* p, real volume, Budget* budget) {
    const Vector field = curl(p, POTENTIAL);
    const Vector diffusion = vector_laplacian(p, POTENTIAL);
    const Vector curl_of_field = minus(gradient_of_divergence(p, POTENTIAL), diffusion);
    budget->acceleration =
        plus_times(budget->acceleration, number(model->per_permeability) * volume,
                   crossed(curl_of_field, field));
    budget->heat_density =
        fma(number(model->ohmic), inner(curl_of_field, curl_of_field), budget->heat_density);
    return plus_times(crossed(vector_at(p, VELOCITY), field), number(model->resistivity),
                      diffusion);
}

/// The logarithm of the temperature is linear in these two, and so are its derivatives.
FUNCTION real of_temperature(const MhdModel* model, real entropy, real lnrho) {
    return fma(number(model->of_entropy), entropy, number(model->of_lnrho) * lnrho);
}

/// Adds the pressure's force, and returns the rate of the entropy.
FUNCTION real add_thermodynamics(const MhdModel* model, const Point* p, real volume,
                                 Budget* budget) {
    const Vector s = gradient(p, ENTROPY);
    const Vector l = gradient(p, LNRHO);
    const real warmth = exponential(
        of_temperature(model, p->of[ENTROPY][VALUE], p->of[LNRHO][VALUE] - number(model->lnrho0)));
    budget->acceleration = plus_times(budget->acceleration, -number(model->sound_squared) * warmth,
                                      plus_times(l, number(model->per_heat_capacity), s));

    const Vector slope = vector(of_temperature(model, s.x, l.x), of_temperature(model, s.y, l.y),
                                of_temperature(model, s.z, l.z));
    const real conduction =
        plus_inner(of_temperature(model, laplacian(p, ENTROPY), laplacian(p, LNRHO)), slope, slope);
    const real heat = fma(budget->heat_density, volume, budget->specific_heat);
    return fma(heat, number(model->per_temperature0) * reciprocal(warmth),
               fma(number(model->conductivity) * volume, conduction, advection(model, p, ENTROPY)));
}

/// Per mass.
FUNCTION real volume_at(const Point* p) { return exponential(-p->of[LNRHO][VALUE]); }

FUNCTION void find_mhd_rates(const MhdModel* model, const Point* p, real* rates) {
    Budget budget = {vector(advection(model, p, VELOCITY), advection(model, p, VELOCITY + 1),
                            advection(model, p, VELOCITY + 2)),
                     splat(0), splat(0)};
    const real volume = volume_at(p);
    rates[LNRHO] = advection(model, p, LNRHO) - divergence(p, VELOCITY);
    add_viscosity(model, p, &budget);
    if (has(model, WITH_SHOCK)) add_shock_viscosity(model, p, &budget);
    if (has(model, WITH_MAGNETIC))
        put_vector(rates + POTENTIAL, add_magnetism(model, p, volume, &budget));
    if (has(model, WITH_ENTROPY)) {
        rates[ENTROPY] = add_thermodynamics(model, p, volume, &budget);
    } else {
        budget.acceleration =
            plus_times(budget.acceleration, -number(model->sound_squared), gradient(p, LNRHO));
    }
    put_vector(rates + VELOCITY, budget.acceleration);
}

/// As in Astaroth, the Alfven speed leaves out the permeability.
FUNCTION void measure_mhd(const MhdModel* model, const Point* p, real* found) {
    const Vector u = vector_at(p, VELOCITY);
    real alfven_squared = splat(0);
    if (has(model, WITH_MAGNETIC))
        alfven_squared = inner(curl(p, POTENTIAL), curl(p, POTENTIAL)) * volume_at(p);
    found[FLOW_SPEED] = square_root(inner(u, u));
    found[ALFVEN_SPEED_SQUARED] = alfven_squared;
    if (!has(model, WITH_SPEEDS_APART)) {
        found[FLOW_SPEED] += square_root(number(model->sound_squared) + alfven_squared);
        found[ALFVEN_SPEED_SQUARED] = splat(0);
    }
    found[SHOCK_STRENGTH] = has(model, WITH_SHOCK) ? p->of[SHOCK][VALUE] : splat(0);
}

/// The forcing: one plane wave, whose angle is the sum of one for each axis.
FUNCTION void apply_forcing(const MhdModel* model, const Site* site, scalar size,
                            GLOBAL const scalar* table, real* next) {
    if (!has(model, WITH_FORCING)) return;
    const Push* push = &model->push;
    const scalar cos_y = size * table[push->cosines[1] + site->j];
    const scalar sin_y = size * table[push->sines[1] + site->j];
    const scalar cos_z = table[push->cosines[2] + site->k];
    const scalar sin_z = table[push->sines[2] + site->k];
    const scalar cos_yz = cos_y * cos_z - sin_y * sin_z;
    const scalar sin_yz = sin_y * cos_z + cos_y * sin_z;
    const real cos_x = load(table + push->cosines[0] + site->i);
    const real sin_x = load(table + push->sines[0] + site->i);
    const real cosine = fma(cos_x, cos_yz, -(sin_x * sin_yz));
    const real sine = fma(sin_x, cos_yz, cos_x * sin_yz);
    UNROLL for (int axis = 0; axis < 3; ++axis) {
        real* u = next + VELOCITY + axis;
        *u = fma(number(push->of_cosine[axis]), cosine, fma(number(push->of_sine[axis]), sine, *u));
    }
}

#endif
