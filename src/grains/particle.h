#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <numbers>
#include <vector>

#include "grains/kernels/types.h"
#include "grains/matrix.h"

namespace whorl::grains {

using Groups = std::uint32_t;  ///< a bit for each

inline constexpr std::int64_t largest_id = std::numeric_limits<std::int32_t>::max();
inline constexpr std::int64_t most_types = std::numeric_limits<std::uint16_t>::max();
inline constexpr std::uint32_t no_slot = std::numeric_limits<std::uint32_t>::max();

constexpr double sphere_volume(double radius) {
    return 4.0 * std::numbers::pi / 3.0 * radius * radius * radius;
}

constexpr Triple xyz(const Quad& quad) { return {quad.x, quad.y, quad.z}; }

/// A grain as the script sees it. The defaults are those of `create_atoms`.
struct Particle {
    std::uint32_t id = 0;
    int type = 1;
    Groups groups = GROUP_ALL;
    std::array<int, 3> image{};
    Triple position{}, velocity{}, spin{}, force{}, torque{};
    double radius = 0.5;
    double mass = sphere_volume(0.5);

    // What ties it to its contacts on the device.
    int home = 0;  ///< the rank that has the slot
    std::uint32_t slot = no_slot;
    std::uint32_t touched_walls = 0;

    [[nodiscard]] bool is_in(Groups any) const { return (groups & any) != 0; }
    /// A point has no volume, and its density stands for its mass.
    void set_density(double density) {
        mass = radius > 0 ? sphere_volume(radius) * density : density;
    }
    [[nodiscard]] double density() const {
        return radius > 0 ? mass / sphere_volume(radius) : mass;
    }
};

/// In the order of their ids. Those of several ranks follow each other.
using Particles = std::vector<Particle>;

}  // namespace whorl::grains
