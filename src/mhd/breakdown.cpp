#include "mhd/breakdown.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <string>
#include <vector>

#include "core/precision.h"
#include "mhd/names.h"

namespace whorl::mhd {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

std::vector<std::string> names_of(const std::vector<Variable>& variables) {
    std::vector<std::string> names(variables.size());
    std::ranges::transform(variables, names.begin(), field_name);
    return names;
}

/// The fields behind the limit that has cut dt down.
std::vector<Variable> limiting_fields(const Problem& problem, const Statistics& statistics) {
    const double h = std::ranges::min(problem.spacing);
    const double shock = statistics.variables[index_of(Variable::shock)].max;
    const double speed = statistics.speed.max;
    const double alfven_speed = statistics.alfven_speed.max;
    if (problem.constants.shock_viscosity * shock / h > std::max(speed, alfven_speed)) {
        return {Variable::shock};
    }
    if (speed >= alfven_speed) return {Variable::uux, Variable::uuy, Variable::uuz};
    // Of the two factors of the Alfven speed, B and 1 / sqrt(rho), the greater is to blame.
    const bool is_vacuum =
        alfven_speed > statistics.field_strength.max * statistics.field_strength.max;
    if (is_vacuum) return {Variable::lnrho};
    return {Variable::bx, Variable::by, Variable::bz};
}

/// A term of the equations, and the longest dt that keeps the grid's shortest waves from growing.
struct Limit {
    std::string_view term;
    double dt;
    std::string_view remedy;
};

/// The first and second differences reach 1.586 / h and 6.04 / h^2.
Limit tightest_limit(const Problem& problem) {
    const Constants& c = problem.constants;
    double inverse_squares = 0;
    for (const double h : problem.spacing) inverse_squares += 1 / (h * h);
    const double across = std::ranges::min(problem.spacing) * std::ranges::min(problem.spacing);
    const double all_axes = stencil::decay_limit / (6.04 * inverse_squares);
    const double one_axis = stencil::decay_limit * across / 6.04;
    const auto diffusive = [](double limit, double diffusivity, bool is_on) {
        return is_on && diffusivity > 0 ? limit / diffusivity : infinity;
    };
    const double conduction = c.conductivity * c.gamma / c.heat_capacity * std::exp(-c.lnrho0);
    const Switches& on = problem.switches;
    const auto limits = std::to_array<Limit>(
        {{"sound", stencil::wave_limit / (std::sqrt(inverse_squares) * 1.586 * c.sound_speed),
          "AC_cdt"},
         {"AC_nu_visc", diffusive(all_axes, c.viscosity * 10 / 9, true), "AC_cdtv"},
         {"AC_eta", diffusive(all_axes, c.resistivity, on.magnetic), "AC_cdtv"},
         {"AC_zeta", diffusive(one_axis, c.bulk_viscosity, true), "AC_cdt and AC_cdtv"},
         {"AC_K_heatcond", diffusive(all_axes, conduction, on.entropy), "AC_cdt and AC_cdtv"}});
    return std::ranges::min(limits, {}, &Limit::dt);
}

std::string likely_cause(const Problem& problem, const Wreck& wreck) {
    if (wreck.now.step == 0) {
        return fmt::format("a constant or an initial value that overflows {} precision",
                           precision_name(problem.precision));
    }
    const double first_dt = wreck.first_dt;
    const bool is_fixed = problem.timestep.fixed.has_value();
    if (const Limit limit = tightest_limit(problem); first_dt > limit.dt) {
        return fmt::format("a dt of {:.3g}, where {} is stable only to about {:.2g}; lower {}",
                           first_dt, limit.term, limit.dt, is_fixed ? "fixed_dt" : limit.remedy);
    }
    return fmt::format(
        "a flow that is too sharp for the grid; try more points, a greater AC_nu_visc{}, {}{}or a "
        "lower {}",
        problem.switches.magnetic ? " and AC_eta" : "",
        problem.switches.shock ? "a greater AC_nu_shock, " : "LSHOCK=1, ",
        problem.precision == Precision::float32 ? "double precision, " : "",
        is_fixed ? "fixed_dt" : "AC_cdt");
}

}  // namespace

Error breakdown(const Conf& conf, const Wreck& wreck) {
    const auto failure = [&](const char* status, const std::string& symptom) {
        return Error(status, fmt::format("{}: after step {} {}. The likely cause is {}",
                                         conf.input.name, conf.first.step + wreck.now.step, symptom,
                                         likely_cause(conf.problem, wreck)));
    };
    const stencil::Inquest& inquest = wreck.inquest;
    if (wreck.now.health == Health::not_finite) {
        const std::vector<std::string> fields = names_of(conf.evolved());
        if (const auto source = inquest.source_of_nans(fields))
            return failure("not_finite", *source);
        return failure("not_finite", "a rate or a speed is not finite; the greatest field " +
                                         inquest.greatest_of(fields));
    }
    const auto fields = names_of(limiting_fields(conf.problem, wreck.statistics));
    return failure("dt_collapsed",
                   fmt::format("dt has collapsed from {:.3g} to {:.3g}, and {}", wreck.first_dt,
                               wreck.now.next_dt, inquest.greatest_of(fields)));
}

}  // namespace whorl::mhd
