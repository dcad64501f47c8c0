#include "grains/model/region.h"

#include <algorithm>
#include <bitset>
#include <cmath>
#include <utility>
#include <vector>

#include "grains/fault.h"

namespace whorl::grains {
namespace {

constexpr std::size_t most_parts = 1000;

Extent around(Extent core, double radius, int but_axis = -1) {
    for (int axis = 0; axis < 3; ++axis) {
        if (axis == but_axis) continue;
        core.low[axis] -= radius;
        core.high[axis] += radius;
    }
    return core;
}

/// Of a term without members.
bool form_holds(const Region::Term& term, const Triple& x) {
    const Triple& low = term.ends.low;
    const Triple& high = term.ends.high;
    const auto is_between = [&](int axis) { return x[axis] >= low[axis] && x[axis] <= high[axis]; };
    if (term.form == Region::Form::block) return is_between(0) && is_between(1) && is_between(2);
    Triple offset = difference(x, low);
    if (term.form == Region::Form::sphere) return std::sqrt(squared_norm(offset)) <= term.radii[0];
    if (term.form == Region::Form::half_space) return dot(offset, high) >= 0;
    const int axis = term.axis;
    const double widening = std::exchange(offset[axis], 0) * (term.radii[1] - term.radii[0]);
    return is_between(axis) &&
           std::sqrt(squared_norm(offset)) <=
               term.radii[0] + (widening == 0 ? 0 : widening / (high[axis] - low[axis]));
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

Region Region::block(const Extent& bounds) { return {{{.ends = bounds}}, bounds, Shape::block}; }

Region Region::sphere(const Triple& centre, double radius) {
    return {{{Form::sphere, {centre, centre}, {radius, radius}}}, around({centre, centre}, radius)};
}

Region Region::cone(int axis, const Extent& ends, double low_radius, double high_radius) {
    return {{{Form::cone, ends, {low_radius, high_radius}, axis}},
            around(ends, std::max(low_radius, high_radius), axis),
            axis == 2 && low_radius == high_radius ? Shape::z_cylinder : Shape::other};
}

Region Region::half_space(const Triple& point, const Triple& normal) {
    // Rounding decides about the sites on the plane, and with a unit normal it does as in LAMMPS.
    const Term term{Form::half_space, {point, unit_along(normal)}};
    return {.terms = {term}};
}

Region Region::join(std::span<const Region> parts, bool intersects) {
    Region whole{.bounds = parts.front().bounds};
    for (const Region& part : parts) {
        whole.bounds = (intersects ? overlap_of : hull_of)(whole.bounds, part.bounds);
        whole.terms.insert(whole.terms.end(), part.terms.begin(), part.terms.end());
        if (whole.terms.size() >= most_parts)
            fault("a region may be made of {} others at most", most_parts);
    }
    whole.terms.push_back(
        {.form = intersects ? Form::all_members : Form::any_member, .members = parts.size()});
    return whole;
}

Region Region::outside() const {
    Region other{.terms = terms};
    other.terms.back().is_outside = !terms.back().is_outside;
    return other;
}

bool Region::contains(const Triple& point) const {
    std::bitset<most_parts> stack;
    std::size_t depth = 0;
    for (const Term& term : terms) {
        std::size_t holding = 0;
        for (std::size_t n = 0; n < term.members; ++n) holding += stack[--depth] ? 1 : 0;
        const std::size_t needed = term.form == Form::any_member ? 1 : term.members;
        stack[depth++] =
            (term.members > 0 ? holding >= needed : form_holds(term, point)) != term.is_outside;
    }
    return stack[0];
}

}  // namespace whorl::grains
