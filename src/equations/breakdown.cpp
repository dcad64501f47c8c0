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
    const std::optional<std::string> source = inquest.source_of_nans(names);
    if (!source) {
        return {"not_finite", fmt::format("{} a rate or a limit of dt is not finite; look for a "
                                          "division by 0, or the root or "
                                          "logarithm of a negative number",
                                          when)};
    }
    return {"not_finite", fmt::format("{} {}. {}", when, *source, advice(now, stable_dt))};
}

}  // namespace whorl::equations
