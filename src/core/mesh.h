#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace whorl {

struct Axis {
    void keep(auto& archive) { archive("cells", cells)("origin", origin)("spacing", spacing); }
    [[nodiscard]] double centre_of(std::int64_t cell) const {
        return origin + (static_cast<double>(cell) + 0.5) * spacing;
    }

    std::int64_t cells = 0;
    double origin = 0;  ///< of node 0
    double spacing = 1;

    bool operator==(const Axis&) const = default;
};

/// A uniform grid. The axes come x first; a field's values lie in [z,] y, x order, without ghosts.
using Mesh = std::vector<Axis>;

/// A field on nodes has one more value along each axis than a field on cells.
enum class Centering { cell, node };

/// Whole planes of constant z, so that the host need not hold all of a field. A 2D mesh has one.
struct Slab {
    std::int64_t first = 0;
    std::int64_t planes = 1;
};

inline Slab middle_plane(const Mesh& mesh) { return {mesh.size() == 3 ? mesh[2].cells / 2 : 0, 1}; }

/// Evenly spaced points along one axis of a field.
struct Comb {
    [[nodiscard]] std::int64_t at(std::int64_t n) const { return first + n * stride; }

    std::int64_t first = 0, stride = 1, count = 1;
};

/// Along x, y and z. The values of its points lie in the order of a field's.
using Sampling = std::array<Comb, 3>;

/// A field of this name holds the numbers of structures, or 0, and is drawn in their colours.
inline constexpr std::string_view structure_field = "structure";

struct Field {
    std::string name;
    Centering centering = Centering::cell;
    bool is_signed = false;  ///< like a velocity, whatever values it has now
};

}  // namespace whorl
