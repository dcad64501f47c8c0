#include "mhd/vocabulary.h"

#include "mhd/model.h"

namespace whorl::mhd {

Vocabulary vocabulary_of(const Conf& conf) {
    Vocabulary words{{}, {{"rho", "exp(lnrho)"}, {"u", "[uux, uuy, uuz]"}}};
    for (const auto& [key, value] : conf.parameters) {
        if (key.starts_with("AC_"))
            words.numbers[key] =
                std::visit([](auto number) { return static_cast<double>(number); }, value);
    }
    const Constants& c = conf.problem.constants;
    words.numbers.insert({{"AC_mu0", c.permeability},
                          {"AC_cp_sound", c.heat_capacity},
                          {"AC_gamma", c.gamma},
                          {"AC_lnT0", c.ln_temperature0},
                          {"AC_lnrho0", c.lnrho0}});
    if (conf.problem.switches.magnetic) {
        words.formulas.insert({{"A", "[ax, ay, az]"},
                               {"B", "curl(A)"},
                               {"j", "(grad(div(A)) - laplace(A)) / AC_mu0"}});
    }
    if (conf.problem.switches.entropy) {
        words.formulas["T"] =
            "exp(AC_lnT0 + AC_gamma / AC_cp_sound * entropy + (AC_gamma - 1) * (lnrho - "
            "AC_lnrho0))";
    }
    return words;
}

Traits traits_of(const Conf& conf) {
    Traits traits{stencil::periodic_axes_of(conf.problem.boundaries[0]),
                  order,
                  vocabulary_of(conf),
                  {{"kinetic", {"0.5", "u", "u"}}, {"kinetic_helicity", {"1", "u", "curl(u)"}}}};
    traits.vocabulary.formulas["density"] = "rho";
    if (conf.problem.switches.magnetic)
        traits.spectra.insert(
            {{"magnetic", {"0.5 / AC_mu0", "B", "B"}}, {"magnetic_helicity", {"1", "A", "B"}}});
    return traits;
}

}  // namespace whorl::mhd
