#include "hydro/clock_words.h"

#include <fmt/format.h>

#include <array>

namespace whorl::hydro {
namespace {

NamedCell cell_of(const Peak& peak, const Problem& problem) {
    return {peak.i + 1, peak.j + 1, problem.xmin + problem.dx() * (peak.i + 0.5),
            problem.ymin + problem.dy() * (peak.j + 0.5)};
}

}  // namespace

std::string_view limit_word(int limit) {
    constexpr std::array words{"sound", "xvel", "yvel", "div", "rise", "max"};
    static_assert(words.size() == BY_MAXIMUM + 1);
    return words.at(static_cast<std::size_t>(limit));
}

NamedCell limiting_cell(const Clock& clock, const Problem& problem) {
    if (clock.limit == BY_RISE || clock.limit == BY_MAXIMUM) return {};
    return cell_of(clock.peak, problem);
}

std::string breakdown(const Clock& clock, std::int64_t steps, const Problem& problem) {
    const auto [i, j, x, y] = cell_of(clock.peak, problem);
    const std::string cell = fmt::format("cell {}, {} (x = {:g}, y = {:g})", i, j, x, y);
    if (clock.status == NOT_FINITE) {
        return fmt::format("after step {} the state is not finite at {}", steps, cell);
    }
    std::string cause = fmt::format("the {} limit at {}", limit_word(clock.limit), cell);
    if (clock.limit == BY_MAXIMUM) cause = "max_timestep";
    if (clock.limit == BY_RISE) cause = steps == 0 ? "initial_timestep" : "timestep_rise";
    return fmt::format("at step {} dt has collapsed to {:.3g}, set by {}; it must be at least {:g}",
                       steps + 1, clock.dt, cause, SHORTEST_STEP);
}

}  // namespace whorl::hydro
