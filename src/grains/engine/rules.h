#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "grains/particle.h"

namespace whorl::grains {

/// All that holds for the length of a run.
struct Rules {
    /// `frozen` as the kernels test it. If that is every grain, it must not need GROUP_ALL, which
    /// ghosts lack.
    [[nodiscard]] Groups frozen_groups() const { return frozen == GROUP_ALL ? ~Groups{0} : frozen; }

    std::int64_t first_step = 0;
    double dt = 0;
    std::optional<ContactLaw> law;  ///< of pairs
    std::vector<Exclusion> exclusions;
    Groups frozen = 0, moving = 0, spinning = 0, discs = 0;

    /// Of a step. Their number is always the same.
    std::function<std::vector<ForceFix>(std::int64_t)> fixes_at = [](std::int64_t) {
        return std::vector<ForceFix>{};
    };
    bool fixes_vary = false;
    int wall_slots = 0;

    /// Whether the springs of the last run live on: those of pairs, and a bit for each wall's slot.
    bool keeps_pairs = true;
    std::uint32_t kept_walls = 0;

    Periods periods{};
    Triple low{}, high{};  ///< beyond these a grain is wrapped or lost
    bool halts_on_loss = true;
};

}  // namespace whorl::grains
