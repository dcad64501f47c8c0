#pragma once

#include <array>
#include <utility>

#include "core/mesh.h"
#include "grid/differences.h"

namespace whorl::expr {

constexpr bool is_order(double order) {
    return order == 2 || order == 4 || order == 6 || order == 8;
}

/// The grid on which formulas are evaluated. The axes of nodes and of memory are those of a volume,
/// in which a 2D grid stands upright: its y is the third axis, along which kernels march.
struct Space {
    [[nodiscard]] int dimensions() const { return static_cast<int>(mesh.size()); }

    /// From the user's axes to a volume's, or back.
    [[nodiscard]] int turned(int axis) const {
        return dimensions() == 2 && axis > 0 ? 3 - axis : axis;
    }
    template <class T>
    [[nodiscard]] std::array<T, 3> turned(std::array<T, 3> along) const {
        if (dimensions() == 2) std::swap(along[1], along[2]);
        return along;
    }

    /// Along a volume's axes.
    [[nodiscard]] grid::Spacing spacing() const {
        grid::Spacing h{1, 1, 1};
        for (int axis = 0; axis < dimensions(); ++axis) h[turned(axis)] = mesh[axis].spacing;
        return h;
    }

    Mesh mesh;
    int order = 6;  ///< of the differences
};

}  // namespace whorl::expr
