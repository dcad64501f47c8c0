#include "grains/model/region.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "grains/fault.h"

namespace whorl::grains {
namespace {

constexpr int most_parts = 1000;

Extent around(Extent core, double radius, int but_axis = -1) {
    for (int axis = 0; axis < 3; ++axis) {
        if (axis == but_axis) continue;
        core.low[axis] -= radius;
        core.high[axis] += radius;
    }
    return core;
}

}  // namespace

Extent overlap_of(const Extent& a, const Extent& b) {
    Extent common;
    for (int axis = 0; axis < 3; ++axis) {
        common.low[axis] = std::max(a.low[axis], b.low[axis]);
        common.high[axis] = std::min(a.high[axis], b.high[axis]);
    }
    return common;
}

Extent hull_of(const Extent& a, const Extent& b) {
    const Extent inverted = overlap_of({a.high, a.low}, {b.high, b.low});
    return {inverted.high, inverted.low};
}

Region Region::block(const Extent& bounds) {
    const auto contains = [bounds](const Triple& x) {
        return std::ranges::all_of(std::array{0, 1, 2}, [&](int axis) {
            return x[axis] >= bounds.low[axis] && x[axis] <= bounds.high[axis];
        });
    };
    return {contains, bounds, Shape::block};
}

Region Region::sphere(const Triple& centre, double radius) {
    return {
        [=](const Triple& x) { return std::sqrt(squared_norm(difference(x, centre))) <= radius; },
        around({centre, centre}, radius)};
}

Region Region::cone(int axis, const Extent& ends, double low_radius, double high_radius) {
    const auto contains = [=](const Triple& x) {
        if (x[axis] < ends.low[axis] || x[axis] > ends.high[axis]) return false;
        Triple radial = difference(x, ends.low);
        const double widening = radial[axis] * (high_radius - low_radius);
        radial[axis] = 0;
        return std::sqrt(squared_norm(radial)) <=
               low_radius + (widening == 0 ? 0 : widening / (ends.high[axis] - ends.low[axis]));
    };
    return {contains, around(ends, std::max(low_radius, high_radius), axis),
            axis == 2 && low_radius == high_radius ? Shape::z_cylinder : Shape::other};
}

Region Region::half_space(const Triple& point, const Triple& normal) {
    // Rounding decides about the sites on the plane, and with a unit normal it does as in LAMMPS.
    const Triple direction = unit_along(normal);
    return {[=](const Triple& x) { return dot(difference(x, point), direction) >= 0; }};
}

Region Region::join(std::span<const Region> parts, bool intersects) {
    Region joined{{}, parts.front().bounds};
    for (const Region& part : parts) {
        joined.bounds = (intersects ? overlap_of : hull_of)(joined.bounds, part.bounds);
        joined.parts += part.parts;
        if (joined.parts > most_parts)
            fault("a region may be made of {} others at most", most_parts);
    }
    joined.contains = [all = std::vector(parts.begin(), parts.end()), intersects](const Triple& x) {
        const auto has_it = [&](const Region& part) { return part.contains(x); };
        return intersects ? std::ranges::all_of(all, has_it) : std::ranges::any_of(all, has_it);
    };
    return joined;
}

Region Region::outside() const { return {.contains = std::not_fn(contains), .parts = parts}; }

}  // namespace whorl::grains
