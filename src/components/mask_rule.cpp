#include "components/mask_rule.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "core/error.h"

namespace whorl::components {
namespace {

/// The bits of an element, but for the top one of a signed integer or real.
std::uint64_t magnitude_bits(io::Element element) {
    using Kind = io::Element::Kind;
    const bool has_sign = element.kind == Kind::signed_integer || element.kind == Kind::real;
    return UINT64_MAX >> (64 - 8 * element.bytes + (has_sign ? 1 : 0));
}

KeyRange integers_above(double threshold, io::Element element) {
    const std::uint64_t greatest = magnitude_bits(element);
    const double past_greatest = std::ldexp(1.0, std::popcount(greatest));
    const bool is_signed = element.kind == io::Element::Kind::signed_integer;
    if (threshold < (is_signed ? -past_greatest : 0)) return {0, UINT64_MAX, 0, 0};
    if (threshold >= past_greatest) return {0, 0, 0, 1};
    const double whole = std::floor(threshold);
    const std::uint64_t last_out =
        is_signed ? static_cast<std::uint64_t>(static_cast<std::int64_t>(whole))
                  : static_cast<std::uint64_t>(whole);
    return {last_out + 1, greatest - last_out - 1, 0, last_out == greatest ? 1 : 0};
}

/// The keys of NaNs lie beyond those of the infinities.
template <class Real, class Bits>
KeyRange reals_above(Real threshold) {
    constexpr Real infinity = std::numeric_limits<Real>::infinity();
    constexpr Bits flip = std::numeric_limits<Bits>::max() / 2;
    const Real least = std::nextafter(threshold, infinity);
    const Bits low = std::bit_cast<Bits>(least) ^ (std::signbit(least) ? flip : 0);
    return {low, std::bit_cast<Bits>(infinity) - low, flip, threshold == infinity ? 1 : 0};
}

KeyRange key_range(io::Element element, const std::optional<double>& threshold) {
    if (!threshold) return {1, UINT64_MAX - 1, 0, 0};
    if (element.kind != io::Element::Kind::real) return integers_above(*threshold, element);
    return element.bytes == 4 ? reals_above<float, std::uint32_t>(static_cast<float>(*threshold))
                              : reals_above<double, std::uint64_t>(*threshold);
}

}  // namespace

void check_mask(std::string_view name, std::span<const std::int64_t> shape, io::Element element,
                const MaskRule& rule) {
    const auto refuse = [&](const std::string& why) {
        throw InputError(located({std::string(name)}, why));
    };
    const std::size_t axes = shape.size();
    if (axes != 2 && axes != 3) {
        refuse(
            fmt::format("the array has {} ax{}s; a mask has 2 or 3", axes, axes == 1 ? 'i' : 'e'));
    }
    const int given = rule.connectivity;
    const bool known =
        axes == 2 ? given == 4 || given == 8 : given == 6 || given == 18 || given == 26;
    if (given != 0 && !known) {
        refuse(fmt::format("a mask in {}D has no connectivity {}; it has {}", axes, given,
                           axes == 2 ? "4 and 8" : "6, 18 and 26"));
    }
    if (axes == 2 && rule.periodic[2] && !(rule.periodic[0] && rule.periodic[1])) {
        refuse("axis 2 cannot be periodic; a mask in 2D has the axes 0 and 1");
    }
    if (element.kind == io::Element::Kind::real && !rule.threshold) {
        const bool may_be_points = axes == 2 && shape[1] <= 3;
        refuse(fmt::format(
            "the values are real numbers; give a --threshold, above which cells count{}",
            may_be_points ? ", or a --link-length if the rows are points" : ""));
    }
    if (rule.threshold && std::isnan(*rule.threshold)) {
        refuse("the threshold is NaN; it must be a number");
    }
}

MaskPlan plan_mask(std::span<const std::int64_t> shape, io::Element element, const MaskRule& rule) {
    MaskPlan plan;
    // An axis of one cell brings no neighbours, even if it wraps. Without it, rows are longer.
    std::array<std::int64_t, 3> lengths{1, 1, 1};
    int kept = 0;
    for (std::size_t axis = shape.size(); axis-- > 0;) {
        if (shape[axis] == 1) continue;
        if (rule.periodic.at(axis)) plan.periodic |= 1 << kept;
        lengths.at(kept++) = shape[axis];
    }
    if (std::ranges::count(lengths, 0) > 0) {
        lengths = {0, 0, 0};
        plan.periodic = 0;
    }
    const auto [nx, ny, nz] = lengths;
    const std::int64_t cells = nx * ny * nz;
    const int reach = rule.connectivity == 26 ? 3 : 1 + (rule.connectivity >= 8 ? 1 : 0);
    const bool by_value = !rule.binary && !rule.threshold;
    plan.grid = {.nx = nx,
                 .ny = ny,
                 .nz = nz,
                 .cells = cells,
                 .words = (cells + WORD_BITS - 1) / WORD_BITS,
                 .reach = reach,
                 .width = by_value ? element.bytes : 0};
    plan.range = key_range(element, rule.threshold);
    return plan;
}

}  // namespace whorl::components
