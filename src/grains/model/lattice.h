#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "grains/model/box.h"

namespace whorl::grains {

inline constexpr Matrix unit_matrix{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

/// What the `lattice` command says.
struct LatticePlan {
    void keep(auto& archive) {
        archive("scale", scale)("edges", edges)("orientation", orientation)("basis", basis);
        archive("origin", origin)("spacing", spacing);
    }

    double scale = 1;
    Matrix edges = unit_matrix;        ///< of the unit cell, one a row
    Matrix orientation = unit_matrix;  ///< the lattice's directions along x, y and z
    std::vector<Triple> basis;         ///< empty for `none`
    Triple origin{};
    std::optional<Triple> spacing;
};

class Lattice {
public:
    Lattice() = default;
    /// In reduced units the scale is a number density, in others the length of a cell.
    Lattice(LatticePlan plan, int dimensions, bool is_reduced);

    /// The unit of length along each axis, for commands that are not told `units box`.
    [[nodiscard]] const Triple& spacing() const { return spacing_; }
    [[nodiscard]] std::size_t basis_size() const { return plan_.basis.size(); }

    /// Calls `use` with each site near `bounds` and its place in the basis, x running fastest.
    void for_each_site(const Extent& bounds,
                       const std::function<void(const Triple&, std::size_t)>& use) const;

    void keep(auto& archive) { archive("plan", plan_)("spacing", spacing_)("shift", shift_); }

private:
    [[nodiscard]] Triple offset_of(const Triple& cell) const;

    LatticePlan plan_;
    Triple spacing_{1, 1, 1};
    Triple shift_{};
};

}  // namespace whorl::grains
