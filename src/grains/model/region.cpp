#include "grains/model/region.h"

#include <algorithm>
#include <cmath>
#include <utility>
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

bool form_holds(const Region& region, const Triple& x) {
    const auto& [low, high] = region.ends;
    const auto is_between = [&](int axis) {
        return x[axis] >= region.ends.low[axis] && x[axis] <= region.ends.high[axis];
    };
    const auto has_it = [&](const Region& member) { return member.contains(x); };
    Triple offset = difference(x, low);
    switch (region.form) {
        case Region::Form::block: return is_between(0) && is_between(1) && is_between(2);
        case Region::Form::sphere: return std::sqrt(squared_norm(offset)) <= region.radii[0];
        case Region::Form::half_space: return dot(offset, high) >= 0;
        case Region::Form::any_member: return std::ranges::any_of(region.members, has_it);
        case Region::Form::all_members: return std::ranges::all_of(region.members, has_it);
        case Region::Form::cone: break;
    }
    const int axis = region.axis;
    const double widening = std::exchange(offset[axis], 0) * (region.radii[1] - region.radii[0]);
    return is_between(axis) &&
           std::sqrt(squared_norm(offset)) <=
               region.radii[0] + (widening == 0 ? 0 : widening / (high[axis] - low[axis]));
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
    return {.ends = bounds, .bounds = bounds, .shape = Shape::block};
}

Region Region::sphere(const Triple& centre, double radius) {
    return {.form = Form::sphere,
            .ends = {centre, centre},
            .radii = {radius, radius},
            .bounds = around({centre, centre}, radius)};
}

Region Region::cone(int axis, const Extent& ends, double low_radius, double high_radius) {
    return {.form = Form::cone,
            .ends = ends,
            .radii = {low_radius, high_radius},
            .axis = axis,
            .bounds = around(ends, std::max(low_radius, high_radius), axis),
            .shape = axis == 2 && low_radius == high_radius ? Shape::z_cylinder : Shape::other};
}

Region Region::half_space(const Triple& point, const Triple& normal) {
    // Rounding decides about the sites on the plane, and with a unit normal it does as in LAMMPS.
    return {.form = Form::half_space, .ends = {point, unit_along(normal)}};
}

Region Region::join(std::span<const Region> parts, bool intersects) {
    Region whole{.form = intersects ? Form::all_members : Form::any_member,
                 .bounds = parts.front().bounds};
    for (const Region& part : parts) {
        whole.bounds = (intersects ? overlap_of : hull_of)(whole.bounds, part.bounds);
        whole.parts += part.parts;
        if (whole.parts > most_parts)
            fault("a region may be made of {} others at most", most_parts);
    }
    whole.members.assign(parts.begin(), parts.end());
    return whole;
}

Region Region::outside() const {
    Region other = *this;
    other.is_outside = !is_outside;
    other.bounds = Region().bounds;
    other.shape = Shape::other;
    return other;
}

bool Region::contains(const Triple& point) const { return form_holds(*this, point) != is_outside; }

}  // namespace whorl::grains
