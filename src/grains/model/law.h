// From the coefficients that a script gives to those that the kernels use.
#pragma once

#include <optional>

#include "grains/engine/archived.h"

namespace whorl::grains {

/// A law as it is written.
struct Recipe {
    void keep(Archive& archive) {
        archive("given", given)("poisson", poisson)("cohesion", cohesion)("derives_kt", derives_kt);
    }

    /// With a Poisson ratio, kn is Young's modulus. Under Tsuji's damping, gamma_n is the
    /// restitution.
    ContactLaw given{};
    std::optional<double> poisson{};
    double cohesion = 0;
    bool derives_kt = false;
};

/// Between grains of two materials. None if their models differ.
std::optional<ContactLaw> mixed_law(const Recipe& a, const Recipe& b);
ContactLaw pair_law(const Recipe& recipe);
ContactLaw wall_law(const Recipe& recipe);

}  // namespace whorl::grains
