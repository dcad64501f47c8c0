#pragma once

#include <cstdint>

#include "grains/engine/rules.h"

namespace whorl::grains::test {

/// Velocity Verlet with every pair tested in every step, and one spring for each pair. It knows no
/// fix and no group, and leaves positions unwrapped.
Particles step_all_pairs(Particles particles, const Rules& rules, std::int64_t steps);

}  // namespace whorl::grains::test
