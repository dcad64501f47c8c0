// The constants of the method: central differences and Williamson's third-order Runge-Kutta.
#pragma once

#include <array>

#include "grid/differences.h"
#include "stencil/kernels/types.h"

namespace whorl::stencil {

using grid::Spacing;

constexpr Coefficient coefficient(double value) { return {value, static_cast<float>(value)}; }

inline Scales scales_for(int order, const Spacing& h) {
    Scales scales{};
    for (int axis = 0; axis < 3; ++axis) {
        scales.first[axis] = coefficient(grid::scale_of(FIRST + axis, order, h));
        scales.second[axis] = coefficient(grid::scale_of(SECOND + axis, order, h));
        scales.mixed[axis] = coefficient(grid::scale_of(MIXED + axis, order, h));
    }
    return scales;
}

/// The textbook's r = a r + dt F, f = f + b r needs no r: it is the last change over the last b.
inline constexpr std::array<StageWeights, 3> stages = [] {
    constexpr std::array a{0.0, -5.0 / 9, -153.0 / 128};
    constexpr std::array b{1.0 / 3, 15.0 / 16, 8.0 / 15};
    return std::array<StageWeights, 3>{{{b[0], 0, 0, 1, 0},
                                        {b[1], b[1] * a[1] / b[0], 1.0 / 3, 1, 0},
                                        {b[2], b[2] * a[2] / b[1], 3.0 / 4, 1, 1}}};
}();

/// A pass that measures a state and changes nothing.
inline constexpr StageWeights survey{0, 0, 0, 0, 1};

/// The greatest dt |lambda| at which the scheme is stable: for waves, and for decay.
inline constexpr double wave_limit = 1.732, decay_limit = 2.51;

}  // namespace whorl::stencil
