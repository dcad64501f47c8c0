#include "mhd/conf_grid.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include "io/regrid.h"
#include "mhd/names.h"

namespace whorl::mhd {
namespace {

using stencil::Boundary;
using stencil::Rule;

/// Within it the square of a spacing and its inverse fit single precision.
constexpr Interval extent_interval{1e-15, 1e15, "a number from 1e-15 to 1e15"};

std::string key_for(std::size_t axis, std::string_view before, std::string_view after = {}) {
    return fmt::format("{}{}{}", before, axis_names[axis], after);
}

/// A stress-free, impenetrable perfect conductor.
Rule wall_rule(Variable variable, std::size_t axis) {
    if (variable == Variable::entropy) return Rule::extrapolated;
    const bool is_odd = variable >= Variable::ax ? variable != component(Variable::ax, axis)
                                                 : variable == component(Variable::uux, axis);
    return is_odd ? Rule::antisymmetric : Rule::symmetric;
}

/// Of `AC_bc_type_*`, whose numbers and words follow the order of Rule.
Rule old_rule(const Setting& setting) {
    constexpr std::array<std::string_view, 6> words{
        "0", "1", "2", "BOUNDCOND_PERIODIC", "BOUNDCOND_SYMMETRIC", "BOUNDCOND_ANTISYMMETRIC"};
    return static_cast<Rule>(setting.choice(words) % 3);
}

/// `RULE` or `RULE:VALUE`.
Boundary parse_boundary(const Setting& setting, std::string_view text) {
    constexpr std::array<std::string_view, 7> words{
        "symmetric", "antisymmetric", "a2", "constant", "slope", "outflow", "inflow"};
    const auto parts = split(text, ':');
    const auto part = [&](std::size_t k) {
        return Setting{setting.key, std::string(trimmed(parts[k])), setting.where};
    };
    const auto rule = static_cast<Rule>(1 + part(0).choice(words));
    const bool has_value = rule == Rule::constant || rule == Rule::slope;
    if (parts.size() != (has_value ? 2U : 1U)) {
        setting.refuse("constant:VALUE, slope:VALUE, or another rule without a value");
    }
    return {rule, has_value ? part(1).real(any_real) : 0};
}

std::array<Boundary, 2> parse_sides(const Setting& setting) {
    const auto items = items_of(setting.value);
    if (items.size() > 2) setting.refuse("one rule for both sides, or two as BOTTOM,TOP");
    return {parse_boundary(setting, items.front()), parse_boundary(setting, items.back())};
}

/// All the keys that bear on the two sides of an axis.
class AxisKeys {
public:
    AxisKeys(Settings& settings, std::size_t axis)
        : axis_(axis),
          named_(settings.find({key_for(axis, "", "_boundary")})),
          old_{settings.find({key_for(axis, "AC_bc_type_bot_")}),
               settings.find({key_for(axis, "AC_bc_type_top_")})} {
        constexpr std::array<std::string_view, 2> kinds{"periodic", "walls"};
        if (named_) claims_.push_back({*named_, named_->choice(kinds) == 0});
        for (const auto& side : old_) {
            if (side) claims_.push_back({*side, old_rule(*side) == Rule::periodic});
        }
        for (std::size_t q = 0; q < evolved_count; ++q) {
            const std::string name = field_name(static_cast<Variable>(q));
            by_field_[q] = settings.find({key_for(axis, "", "_boundary." + name)});
            if (by_field_[q]) claims_.push_back({*by_field_[q], false});
        }
        const bool has_rules = !std::ranges::all_of(claims_, &Claim::periodic);
        if (const auto grid = settings.find({"AC_periodic_grid"})) {
            claims_.push_back({*grid, along(*grid, axis).flag()});
        }
        check_agreement();
        if (!is_periodic() && !has_rules) {
            settings.warn(claims_.front().setting.where,
                          fmt::format("{0} is not periodic, and its rules are in Astaroth's .ac "
                                      "file; {0}_boundary=walls is assumed",
                                      axis_names[axis]));
        }
    }

    [[nodiscard]] bool is_periodic() const { return claims_.empty() || claims_.front().periodic; }

    [[nodiscard]] std::array<Boundary, 2> sides(Variable variable) const {
        std::array<Boundary, 2> sides{};
        if (is_periodic()) return sides;
        if (const auto& own = by_field_[index_of(variable)]) return parse_sides(*own);
        for (std::size_t side = 0; side < sides.size(); ++side) {
            const auto& old = old_[side];
            const bool counts = old && old_rule(*old) != Rule::periodic &&
                                (is_override(*old) || !named_ || !is_override(*named_));
            sides[side].rule = counts ? old_rule(*old) : wall_rule(variable, axis_);
        }
        return sides;
    }

private:
    struct Claim {
        Setting setting;
        bool periodic;
    };

    /// Overrides outrank the file, but keys of the same rank must agree.
    void check_agreement() {
        const auto in_file = [](const Claim& claim) { return !is_override(claim.setting); };
        if (!std::ranges::all_of(claims_, in_file)) std::erase_if(claims_, in_file);
        for (const auto& [setting, periodic] : claims_) {
            if (periodic == is_periodic()) continue;
            const Setting& first = claims_.front().setting;
            throw InputError(located(
                setting.where,
                fmt::format(
                    "{} = {} contradicts {} = {}; they must agree on whether {} is periodic",
                    setting.key, setting.value, first.key, first.value, axis_names[axis_])));
        }
    }

    std::size_t axis_;
    std::optional<Setting> named_;
    std::array<std::optional<Setting>, 2> old_;
    std::array<std::optional<Setting>, evolved_count> by_field_;
    std::vector<Claim> claims_;
};

int read_points(Settings& settings, std::size_t axis) {
    const auto size = settings.find({"AC_ngrid", key_for(axis, "AC_n")});
    if (!size) {
        settings.note_missing("AC_ngrid or all of AC_nx, AC_ny and AC_nz", every_run);
        return fewest_points_per_axis;
    }
    return static_cast<int>(
        settings.integer(along(*size, axis), fewest_points_per_axis, most_points_per_axis));
}

std::optional<double> read_spacing(Settings& settings, std::size_t axis, std::int64_t intervals) {
    const auto extent = settings.find({"AC_ds", "AC_len", key_for(axis, "AC_ds")});
    if (!extent) return std::nullopt;
    const double value = along(*extent, axis).real(extent_interval);
    if (extent->key != "AC_len") return value;
    if (is_override(*extent) || settings.find({"AC_periodic_grid"})) return value / intervals;
    settings.warn(extent->where,
                  "without AC_periodic_grid, AC_len has no effect and the spacing is 1, as in "
                  "Astaroth; add AC_periodic_grid = {T,T,T} to make it count");
    return 1;
}

}  // namespace

void read_grid(Settings& settings, Problem& problem) {
    int axes_without_spacing = 0;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const AxisKeys keys(settings, axis);
        for (std::size_t q = 0; q < evolved_count; ++q) {
            problem.boundaries[q][axis] = keys.sides(static_cast<Variable>(q));
        }
        problem.points[axis] = read_points(settings, axis);
        const std::int64_t intervals = io::intervals_of(problem.points[axis], keys.is_periodic());
        const auto spacing = read_spacing(settings, axis, intervals);
        problem.spacing[axis] = spacing.value_or(1);
        if (!spacing) ++axes_without_spacing;
    }
    if (axes_without_spacing == 3) {
        settings.warn(settings.end(), "the conf ends without AC_ds or AC_len; the spacing is 1");
    } else if (axes_without_spacing > 0) {
        settings.note_missing("AC_ds or all of AC_dsx, AC_dsy and AC_dsz", every_run);
    }
}

}  // namespace whorl::mhd
