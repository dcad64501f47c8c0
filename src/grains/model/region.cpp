#include "grains/model/region.h"

#include <algorithm>
#include <bitset>
#include <cmath>
#include <utility>
#include <vector>

#include "grains/fault.h"
#include "grains/kernels/forms.h"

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
bool term_holds(const Region::Term& term, const Triple& point) {
    const RegionForm form = term.numbers();
    const Triple own = term.motion ? term.placement.undone(point) : point;
    return any_lane(form_holds(&form, same_triple(own.data())));
}

/// LAMMPS's radius of curvature for a contact from outside, over the form's own radius.
double outer_curve_of(const Region::Term& term) {
    if (term.form == Region::Form::sphere) return 1;
    if (term.radii[0] != term.radii[1]) return -2;
    return term.open_faces == 0 ? 2 : 0;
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

RegionForm Region::Term::numbers() const {
    const auto& [low, high] = ends;
    return {static_cast<int>(form),
            axis,
            {low[0], low[1], low[2]},
            {high[0], high[1], high[2]},
            {radii[0], radii[1]}};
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

Region Region::moving(const RegionMotion& motion) const {
    Region other{.terms = terms};
    other.terms.back().motion = motion;
    return other;
}

std::vector<RegionTerm> Region::wall_terms() const {
    if (terms.size() > MOST_WALL_TERMS)
        fault("the region of a wall may have {} parts at most, with its unions and intersections",
              int{MOST_WALL_TERMS});
    std::vector<RegionTerm> made(terms.size());
    std::vector<std::size_t> stack;
    std::vector<std::size_t> parents(terms.size());
    unsigned open = 0;
    for (std::size_t n = 0; n < terms.size(); ++n) {
        const Term& term = terms[n];
        made[n].form = term.numbers();
        made[n].is_outside = term.is_outside ? 1 : 0;
        made[n].open_faces = term.open_faces;
        made[n].outer_curve = outer_curve_of(term);
        if (term.radii[1] != term.radii[0])
            made[n].slope = (term.radii[1] - term.radii[0]) /
                            (term.ends.high[term.axis] - term.ends.low[term.axis]);
        if (term.open_faces != 0) open |= 1U << n;
        for (std::size_t k = 0; k < term.members; ++k, stack.pop_back()) {
            made[n].members |= 1U << stack.back();
            parents[stack.back()] = n;
        }
        stack.push_back(n);
    }
    made.back().faces_in = terms.back().is_outside ? 0 : 1;
    for (std::size_t n = terms.size() - 1; n-- > 0;) {
        const RegionTerm& parent = made[parents[n]];
        const unsigned siblings = parent.members & ~(1U << n);
        const bool is_in_union = parent.form.kind == FORM_ANY_MEMBER;
        made[n].faces_in = parent.faces_in ^ made[n].is_outside;
        made[n].needed = parent.needed | (is_in_union ? 0 : siblings);
        made[n].barred = parent.barred | (is_in_union ? siblings & ~open : 0);
    }
    return made;
}

bool Region::contains(const Triple& point) const {
    std::bitset<most_parts> stack;
    std::size_t depth = 0;
    for (const Term& term : terms) {
        std::size_t holding = 0;
        for (std::size_t n = 0; n < term.members; ++n) holding += stack[--depth] ? 1 : 0;
        const std::size_t needed = term.form == Form::any_member ? 1 : term.members;
        stack[depth++] =
            (term.members > 0 ? holding >= needed : term_holds(term, point)) != term.is_outside;
    }
    return stack[0];
}

}  // namespace whorl::grains
