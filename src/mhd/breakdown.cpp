#include "mhd/breakdown.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <limits>
#include <numbers>
#include <string>
#include <vector>

#include "core/precision.h"
#include "mhd/names.h"

namespace whorl::mhd {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

template <class Visit>
void for_each_value(const Conf& conf, const SlabSource& read, Variable variable, Visit visit) {
    const io::Shape shape = conf.shape();
    for (const Slab& slab : io::slabs_of(shape)) {
        std::int64_t index = 0;
        for (const double value : read(variable, slab)) visit(cell_at(shape, slab, index++), value);
    }
}

/// The value with the highest score of those that it is shown.
struct Finding {
    double score = -infinity;
    Variable variable{};
    Cell cell{};
    double value = 0;

    void consider(const Finding& other) {
        if (other.score > score) *this = other;
    }

    [[nodiscard]] std::string text() const {
        return fmt::format("{} is {} at {}", field_name(variable),
                           std::isnan(value) ? "NaN" : fmt::format("{:.3g}", value),
                           cell_name(cell));
    }
};

Finding greatest_of(const Conf& conf, const SlabSource& read, const std::vector<Variable>& fields) {
    Finding finding;
    for (const Variable variable : fields) {
        for_each_value(conf, read, variable, [&](const Cell& cell, double value) {
            finding.consider({std::abs(value), variable, cell, value});
        });
    }
    return finding;
}

/// A NaN spreads over many cells in one step, so it began in the middle of those that have one.
/// Places count as angles, since that patch may wrap around the box.
Finding source_of_nans(const Conf& conf, const SlabSource& read) {
    const auto phasor = [&](const Cell& cell, std::size_t axis) {
        return std::polar(1.0, 2 * std::numbers::pi * cell[axis] / conf.problem.points[axis]);
    };
    for (const Variable variable : conf.evolved()) {
        Finding finding;
        std::array<std::complex<double>, 3> middle{};
        for_each_value(conf, read, variable, [&](const Cell& cell, double value) {
            if (std::isfinite(value)) return;
            for (std::size_t axis = 0; axis < 3; ++axis) middle[axis] += phasor(cell, axis);
        });
        for_each_value(conf, read, variable, [&](const Cell& cell, double value) {
            if (std::isfinite(value)) return;
            double nearness = 0;
            for (std::size_t axis = 0; axis < 3; ++axis) {
                nearness += std::real(phasor(cell, axis) * std::conj(middle[axis]));
            }
            finding.consider({nearness, variable, cell, value});
        });
        if (!std::isfinite(finding.value)) return finding;
    }
    // The fields are still finite, and a speed that was made of them is not.
    return greatest_of(conf, read, conf.evolved());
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

/// The Runge-Kutta scheme is stable out to sqrt(3) on the imaginary axis and 2.51 on the real one.
/// The first and second differences reach 1.586 / h and 6.04 / h^2.
Limit tightest_limit(const Problem& problem) {
    const Constants& c = problem.constants;
    double inverse_squares = 0;
    for (const double h : problem.spacing) inverse_squares += 1 / (h * h);
    const double across = std::ranges::min(problem.spacing) * std::ranges::min(problem.spacing);
    const double all_axes = 2.51 / (6.04 * inverse_squares);
    const double one_axis = 2.51 * across / 6.04;
    const auto diffusive = [](double limit, double diffusivity, bool is_on) {
        return is_on && diffusivity > 0 ? limit / diffusivity : infinity;
    };
    const double conduction = c.conductivity * c.gamma / c.heat_capacity * std::exp(-c.lnrho0);
    const Switches& on = problem.switches;
    const auto limits = std::to_array<Limit>(
        {{"sound", std::sqrt(3 / inverse_squares) / (1.586 * c.sound_speed), "AC_cdt"},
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
    if (wreck.now.health == Health::not_finite) {
        const Finding source = source_of_nans(conf, wreck.read);
        const char* const lead = std::isfinite(source.value)
                                     ? "a rate or a speed is not finite; the greatest field "
                                     : "";
        return failure("not_finite", lead + source.text());
    }
    const auto fields = limiting_fields(conf.problem, wreck.statistics);
    return failure("dt_collapsed",
                   fmt::format("dt has collapsed from {:.3g} to {:.3g}, and {}", wreck.first_dt,
                               wreck.now.next_dt, greatest_of(conf, wreck.read, fields).text()));
}

}  // namespace whorl::mhd
