// The values that a state may have, whether a deck or a saved file gives them.
//
// The kernels merge divisions, and so multiply quantities that CloverLeaf keeps apart. Within
// these ranges no such product overflows.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <string>

#include "core/setting.h"
#include "hydro/problem.h"

namespace whorl::hydro {

constexpr Interval density_range{1e-100, 1e100, "a positive number, from 1e-100 to 1e100"};
constexpr Interval energy_range{0, 1e100, "a number from 0 to 1e100"};
constexpr Interval velocity_range{-1e50, 1e50, "a number from -1e50 to 1e50"};
constexpr Interval cell_width_range{1e-15, 1e100, "from 1e-15 to 1e100"};

constexpr double pressure_of(double density, double energy) {
    return (GAMMA - 1.0) * density * energy;
}

/// What is wrong with a pressure whose gradient over one cell may be too steep, if anything.
inline std::optional<std::string> pressure_fault(double pressure, const Problem& problem) {
    constexpr double steepest = 1e45;
    const double width = std::min(problem.dx(), problem.dy());
    if (pressure <= steepest * width) return std::nullopt;
    return fmt::format(
        "the pressure is {:g} and a cell is {:g} wide; their ratio must be at most {:g}", pressure,
        width, steepest);
}

}  // namespace whorl::hydro
