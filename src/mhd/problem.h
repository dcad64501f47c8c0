#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <optional>

#include "core/patch.h"
#include "stencil/boundary.h"
#include "whorl/run.h"

namespace whorl::mhd {

/// The evolved fields in Astaroth's order, then the shock viscosity, then B = curl A.
enum class Variable { lnrho, uux, uuy, uuz, ax, ay, az, entropy, shock, bx, by, bz };
inline constexpr std::size_t evolved_count = 8;
inline constexpr std::size_t variable_count = 12;
inline constexpr auto all_variables = [] {
    std::array<Variable, variable_count> all{};
    for (std::size_t n = 0; n < variable_count; ++n) all[n] = static_cast<Variable>(n);
    return all;
}();

struct Switches {
    bool entropy = false;
    bool magnetic = true;
    bool upwind = true;
    bool shock = false;

    [[nodiscard]] constexpr bool has(Variable variable) const {
        if (variable == Variable::entropy) return entropy;
        if (variable == Variable::shock) return shock;
        return variable <= Variable::uuz || magnetic;
    }
};

/// Those that the switches leave unused may have any finite value.
struct Constants {
    double viscosity = 0, bulk_viscosity = 0, shock_viscosity = 0;
    double resistivity = 0, permeability = 1;
    double sound_speed = 1, heat_capacity = 1, gamma = 0, conductivity = 0;
    double lnrho0 = 0, ln_temperature0 = 0;
};

struct TimestepRule {
    double courant = 0, diffusive_courant = 0;  ///< cdt and cdtv
    double chi = 0;
    bool additive = true;             ///< else the maxima of |u| and vA are taken apart
    bool from_current_state = false;  ///< else from the input of the last third stage
    std::optional<double> fixed;
};

/// How hard a wave pushes: by strength * cs * sqrt(cs * dt * half_width), in the steps that start
/// later than `start_time`.
struct Forcing {
    double strength = 0, half_width = 0, start_time = 0;
};

inline constexpr int fewest_points_per_axis = 6;
inline constexpr int most_points_per_axis = 1 << 15;

struct Extension;

/// What the solver needs of a conf.
struct Problem {
    [[nodiscard]] Patch whole() const { return {{}, {points[0], points[1], points[2]}}; }

    std::array<int, 3> points{};
    std::array<double, 3> spacing{};
    std::array<stencil::Boundaries, evolved_count> boundaries{};
    Precision precision = Precision::float64;
    Switches switches;
    Constants constants;
    TimestepRule timestep;
    std::optional<Forcing> forcing;
    std::shared_ptr<const Extension> extension;  ///< or null
};

/// Point i lies at i * h, in the middle of its cell.
inline Mesh mesh_of(const Problem& problem) {
    Mesh axes;
    for (std::size_t axis = 0; axis < 3; ++axis)
        axes.push_back({problem.points[axis], -problem.spacing[axis] / 2, problem.spacing[axis]});
    return axes;
}

}  // namespace whorl::mhd
