#pragma once

#include <algorithm>
#include <cstdint>

#include "core/archive.h"

namespace whorl::grains {

/// The steps at which a meter acts: in each period so many, `every` apart, the last at its end.
struct Schedule {
    /// One of them.
    struct Turn {
        bool is_first = true, is_last = true;
        double repeats = 1;
    };

    /// Once in so many steps.
    static Schedule each(std::int64_t steps) { return {steps, 1, steps}; }

    void keep(Archive& archive) {
        archive("every", every)("repeats", repeats)("period", period)("start", start);
        archive("next", next)("taken", taken);
    }

    /// Begins anew, with the first period that is whole from `step` on.
    void plan(std::int64_t step) {
        const std::int64_t span = (repeats - 1) * every;
        const auto end_from = [&](std::int64_t at) { return (at + period - 1) / period * period; };
        // As in LAMMPS, a lone sample may come one period before the start.
        const bool is_now = repeats == 1 && step % period == 0 && start <= step + period;
        next = is_now ? step : end_from(std::max(step + span, start)) - span;
        taken = 0;
    }

    /// At the step `next`.
    Turn take() {
        const Turn turn{taken == 0, taken + 1 == repeats, static_cast<double>(repeats)};
        taken = turn.is_last ? 0 : taken + 1;
        next += turn.is_last ? period - (repeats - 1) * every : every;
        return turn;
    }

    std::int64_t every = 1, repeats = 1, period = 1;
    std::int64_t start = 0;  ///< no period ends before it
    std::int64_t next = 0, taken = 0;
};

}  // namespace whorl::grains
