#pragma once

#include <array>

namespace whorl::stencil {

/// The rules for the ghosts f(-d) of a wall that lies on the point f(0), with f(d) inside. If it
/// lies half a cell outside that point, f(d) stands for the ghost's mirror image, and f(0) is left
/// alone.
enum class Rule {
    periodic,       ///< no wall; it holds for both sides of an axis and all fields, or for none
    symmetric,      ///< f(d)
    antisymmetric,  ///< -f(d), and f(0) becomes 0 before each stage
    extrapolated,   ///< 2 f(0) - f(d)
    constant,       ///< the value
    slope,          ///< so that the derivative along the axis is the value
    outflow,        ///< f(d) if f(0) points outwards or is 0, else -f(d)
    inflow,         ///< f(d) if f(0) points inwards or is 0, else -f(d)
    fixed,          ///< twice the value - f(d), and f(0) becomes the value before each stage
};

enum class Walls { on_points, on_faces };

struct Boundary {
    Rule rule = Rule::periodic;
    double value = 0;

    bool operator==(const Boundary&) const = default;
};

/// Of one field: by axis, and then the bottom and the top.
using Boundaries = std::array<std::array<Boundary, 2>, 3>;

/// Whether something holds of a side, likewise.
using Sides = std::array<std::array<bool, 2>, 3>;

inline std::array<bool, 3> periodic_axes_of(const Boundaries& boundaries) {
    const auto wraps = [&](int axis) { return boundaries[axis][0].rule == Rule::periodic; };
    return {wraps(0), wraps(1), wraps(2)};
}

}  // namespace whorl::stencil
