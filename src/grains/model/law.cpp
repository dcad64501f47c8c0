#include "grains/model/law.h"

#include <cmath>
#include <numbers>
#include <tuple>

namespace whorl::grains {
namespace {

/// The fit of Marshall (2009) to the results of Tsuji, Tanaka and Ishida (1992).
double tsuji_damping(double restitution) {
    double sum = 0;
    for (const double factor : {4.8218, -18.022, 27.467, -22.348, 11.087, -4.2783, 1.2728})
        sum = sum * restitution + factor;
    return sum;
}

/// `modulus` is the effective one, and `shear_stiffness` is for `mindlin NULL`.
ContactLaw completed(const Recipe& recipe, double modulus, double shear_stiffness) {
    ContactLaw law = recipe.given;
    if (recipe.poisson) law.kn = 4.0 / 3 * modulus;
    if (recipe.derives_kt) law.kt = shear_stiffness;
    law.inverse_kt = law.kt > 0 ? 1 / law.kt : 0;
    if (law.granular.dashpot == DASHPOT_TSUJI) law.gamma_n = tsuji_damping(law.gamma_n);
    const double energy = std::numbers::pi * recipe.cohesion;
    law.granular.pull_off = (law.normal == NORMAL_JKR ? 3 : 4) * energy;
    if (law.normal == NORMAL_JKR) law.granular.adhesion = std::sqrt(energy / modulus);
    return law;
}

ContactLaw between_materials(const Recipe& recipe, const Recipe& a, const Recipe& b) {
    double yielding = 0;
    double shearing = 0;
    for (const Recipe* one : {&a, &b}) {
        const double ratio = one->poisson.value_or(0);
        yielding += (1 - ratio * ratio) / one->given.kn;
        shearing += 2 * (2 - ratio) * (1 + ratio) / one->given.kn;
    }
    return completed(recipe, 1 / yielding, 8 / shearing);
}

auto models_of(const Recipe& recipe) {
    const ContactLaw& law = recipe.given;
    const GranularParts& parts = law.granular;
    return std::tuple(recipe.poisson.has_value(), law.normal, law.tangential, parts.dashpot,
                      parts.keeps_force, parts.rescales, parts.rolls, parts.twisting);
}

}  // namespace

std::optional<ContactLaw> mixed_law(const Recipe& a, const Recipe& b) {
    if (models_of(a) != models_of(b)) return std::nullopt;
    const auto mix = [](double& own, double other) { own = std::sqrt(own * other); };
    Recipe both = a;
    for (const auto number : {&ContactLaw::kn, &ContactLaw::kt, &ContactLaw::gamma_n,
                              &ContactLaw::gamma_t, &ContactLaw::friction})
        mix(both.given.*number, b.given.*number);
    for (const auto part : {&GranularParts::roll, &GranularParts::twist}) {
        for (const auto number :
             {&Resistance::stiffness, &Resistance::damping, &Resistance::friction})
            mix(both.given.granular.*part.*number, b.given.granular.*part.*number);
    }
    mix(both.cohesion, b.cohesion);
    both.derives_kt |= b.derives_kt;
    if (b.given.damping == DAMPING_NEVER_PULLS) both.given.damping = DAMPING_NEVER_PULLS;
    return between_materials(both, a, b);
}

ContactLaw pair_law(const Recipe& recipe) { return between_materials(recipe, recipe, recipe); }

// These are LAMMPS's own moduli for a wall, which are not its manual's: see docs/contact-laws.md.
ContactLaw wall_law(const Recipe& recipe) {
    const double young = recipe.given.kn;
    const double ratio = recipe.poisson.value_or(0);
    return completed(recipe, young / (2 * (1 - ratio)), young / 4 * (2 - ratio) * (1 + ratio));
}

}  // namespace whorl::grains
