#pragma once

#include <functional>
#include <span>

#include "grains/model/box.h"

namespace whorl::grains {

/// What `INF` stands for.
inline constexpr double endless = 1e20;

/// A part of space, with its surface.
struct Region {
    enum class Shape { block, z_cylinder, other };

    static Region block(const Extent& bounds);
    static Region sphere(const Triple& centre, double radius);
    /// Between the centres of its two ends, which differ only along `axis`.
    static Region cone(int axis, const Extent& ends, double low_radius, double high_radius);
    /// The side that `normal` points to.
    static Region half_space(const Triple& point, const Triple& normal);
    static Region join(std::span<const Region> parts, bool intersects);

    [[nodiscard]] Region outside() const;

    std::function<bool(const Triple&)> contains;
    Extent bounds{{-endless, -endless, -endless}, {endless, endless, endless}};
    Shape shape = Shape::other;
    int parts = 1;
};

/// What two extents have in common. It may be empty.
Extent overlap_of(const Extent& a, const Extent& b);
Extent hull_of(const Extent& a, const Extent& b);

}  // namespace whorl::grains
