#include "equations/breakdown.h"

#include <fmt/format.h>

#include <algorithm>

namespace whorl::equations {
namespace {

std::string advice(const stencil::Moment& now, double stable_dt) {
    const double dt = std::max(now.first_dt, now.last_dt);
    if (dt > stable_dt) {
        return fmt::format(
            "Its dt was {:.3g}, where the initial state is stable to about {:.2g}; try "
            "time.dt={:.2g}",
            dt, stable_dt, 0.9 * stable_dt);
    }
    return fmt::format(
        "Its dt was {:.3g}; try time.dt={:.2g}. If that fails at the same time, {:.3g}, the "
        "solution "
        "itself grows without bound or is too sharp for the grid",
        dt, dt / 2, now.time);
}

}  // namespace

Error breakdown(const Case& of_case, State& state, const stencil::Moment& now, double stable_dt) {
    const System& system = *of_case.system;
    std::vector<std::string> names;
    for (const auto& [field, rate] : system.rates) names.push_back(system.fields[field].name);
    const stencil::Inquest inquest = state.inquest();
    const std::string when = fmt::format("{}: after step {}", of_case.name, now.step);
    if (now.health == stencil::Health::collapsed) {
        return {"dt_collapsed",
                fmt::format("{} dt has collapsed to {:.3g}, and {}. {}", when, now.next_dt,
                            inquest.greatest_of(names), advice(now, stable_dt))};
    }
    if (const auto source = inquest.source_of_nans(names))
        return {"not_finite", fmt::format("{} {}. {}", when, *source, advice(now, stable_dt))};
    std::ranges::transform(names, names.begin(), rate_name);
    return {
        "not_finite",
        fmt::format(
            "{} {}; look for a division by 0, or the root or logarithm of a negative number", when,
            inquest.source_of_nans(names).value_or("a rate or a limit of dt is not finite"))};
}

void require_first_dt(const Case& of_case, const stencil::Moment& now) {
    const std::optional<expr::Place>& place = of_case.system->dt_place;
    if (now.health != stencil::Health::collapsed || !place) return;
    expr::refuse(*place, fmt::format("dt comes to {} in this state; it must be finite and above 0. "
                                     "A list may have a number beside its formulas",
                                     now.next_dt));
}

}  // namespace whorl::equations
