#include "hydro/deck_states.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <initializer_list>

#include "core/mesh.h"
#include "core/text.h"
#include "hydro/deck_keys.h"
#include "hydro/ranges.h"

namespace whorl::hydro {
namespace {

/// CloverLeaf pulls the bounds of every geometry in by 1% of a cell, so that rounding cannot
/// decide whether a rectangle that ends on a face takes the next cell.
Region shifted(Region region, const Problem& problem) {
    region.xmin += problem.dx() / 100;
    region.ymin += problem.dy() / 100;
    region.xmax -= problem.dx() / 100;
    region.ymax -= problem.dy() / 100;
    return region;
}

struct Extent {
    double low, high;
    [[nodiscard]] double centre() const { return 0.5 * (low + high); }
};

Extent cell_nearest(const Axis& axis, double position) {
    const double index = std::clamp(std::floor((position - axis.origin) / axis.spacing), 0.0,
                                    static_cast<double>(axis.cells - 1));
    return {axis.origin + axis.spacing * index, axis.origin + axis.spacing * (index + 1)};
}

bool overlaps_a_cell(const Axis& axis, Extent bounds) {
    const Extent cell = cell_nearest(axis, bounds.low);
    return cell.high >= bounds.low && cell.low < bounds.high;
}

bool starts_a_cell(const Axis& axis, double position) {
    return cell_nearest(axis, position + axis.spacing / 2).low == position;
}

/// Why a shifted region selects no cell; empty if it selects one.
std::string_view why_no_cell(const Region& region, const Problem& problem) {
    const Axis x{problem.nx, problem.xmin, problem.dx()};
    const Axis y{problem.ny, problem.ymin, problem.dy()};
    if (region.geometry == RECTANGLE && !(overlaps_a_cell(x, {region.xmin, region.xmax}) &&
                                          overlaps_a_cell(y, {region.ymin, region.ymax}))) {
        return "its rectangle is empty or outside the domain";
    }
    if (region.geometry == CIRCLE &&
        std::hypot(cell_nearest(x, region.xmin).centre() - region.xmin,
                   cell_nearest(y, region.ymin).centre() - region.ymin) > region.radius) {
        return "its circle holds no cell's centre";
    }
    if (region.geometry == POINT &&
        !(starts_a_cell(x, region.xmin) && starts_a_cell(y, region.ymin))) {
        return "a point must lie exactly 1% of a cell below and left of a node; a small "
               "rectangle is easier to aim";
    }
    return {};
}

}  // namespace

void require_keys(const State& state, std::span<const std::string_view> given) {
    const auto require = [&](std::initializer_list<std::string_view> keys, std::string_view rule) {
        for (const std::string_view key : keys) {
            if (std::ranges::find(given, key) != given.end()) continue;
            throw InputError(located(
                state.where, fmt::format("state {} has no {}; {}", state.number, key, rule)));
        }
    };
    require({"density"}, "every state needs one, on its own line");
    if (state.number == 1) return;
    require({"geometry"},
            fmt::format("every state but the first needs one: {}", alternatives(geometry_words)));
    switch (state.region.geometry) {
        case RECTANGLE:
            require({"xmin", "xmax", "ymin", "ymax"},
                    "a rectangle needs xmin, xmax, ymin and ymax");
            break;
        case CIRCLE:
            require({"xmin", "ymin", "radius"},
                    "a circle needs its centre xmin, ymin and a radius");
            break;
        default: require({"xmin", "ymin"}, "a point needs xmin and ymin");
    }
}

std::vector<Region> regions_of(const Deck& deck, const Warn& warn) {
    std::vector<Region> regions;
    for (const State& state : deck.states) {
        const double pressure = pressure_of(state.region.density, state.region.energy);
        if (const auto fault = pressure_fault(pressure, deck.problem)) {
            throw InputError(
                located(state.where, fmt::format("in state {} {}", state.number, *fault)));
        }
        regions.push_back(state.number == 1 ? state.region : shifted(state.region, deck.problem));
        const std::string_view reason = why_no_cell(regions.back(), deck.problem);
        if (reason.empty()) continue;
        warn(located(state.where,
                     fmt::format("state {} selects no cell: {}", state.number, reason)));
    }
    return regions;
}

}  // namespace whorl::hydro
