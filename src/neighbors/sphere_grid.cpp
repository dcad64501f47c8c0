#include "neighbors/sphere_grid.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <tuple>
#include <vector>

namespace whorl::neighbors {
namespace {

using Lengths = std::array<double, 3>;

/// A level takes radii down to its largest over this.
constexpr double level_ratio = 2.25;
constexpr double buckets_per_sphere = 3;

std::vector<Sizes::Class> levels_of(const Sizes& sizes) {
    std::vector<Sizes::Class> levels;
    for (const auto& [key, size] : sizes.classes()) {
        const auto [radius, count] = size;
        if (levels.empty() ||
            (levels.size() < MOST_LEVELS && radius * level_ratio < levels.back().largest_radius)) {
            levels.push_back({radius, 0});
        }
        levels.back().count += count;
    }
    if (levels.empty()) levels.emplace_back();
    return levels;
}

struct Spread {
    double low = 0;
    double length = 0;  ///< without the wide gaps, such as that before a stray sphere
};

Spread spread_along(std::span<const Quad> sample, int axis, double width) {
    if (sample.empty()) return {};
    std::vector<double> places;
    for (const Quad& place : sample) places.push_back(std::array{place.x, place.y, place.z}[axis]);
    std::ranges::sort(places);
    std::vector<double> gaps{0};
    for (std::size_t k = 1; k < places.size(); ++k) gaps.push_back(places[k] - places[k - 1]);
    const auto usual = gaps.begin() + static_cast<std::ptrdiff_t>(gaps.size() * 9 / 10);
    std::ranges::nth_element(gaps, usual);
    const double widest = std::max(4 * width, 20 * *usual);
    Spread spread{.low = places.front()};
    for (const double gap : gaps) spread.length += std::min(gap, widest);
    return spread;
}

/// Rows run along the shortest axis that is long enough to be worth it.
std::array<int, 3> order_of_axes(const Lengths& spread, double width) {
    std::array axes{0, 1, 2};
    std::ranges::stable_sort(axes, {}, [&](int axis) {
        const bool is_thin = spread[axis] < 8 * width;
        return std::tuple(is_thin, is_thin ? -spread[axis] : spread[axis]);
    });
    return axes;
}

Lengths cells_within(const Lengths& spread, double width, double most) {
    Lengths cells{};
    for (int axis = 0; axis < 3; ++axis) {
        cells[axis] = std::min(std::ceil(1.01 * spread[axis] / width) + 1, most);
    }
    while (cells[0] * cells[1] * cells[2] > most) {
        // Unequal steps give unequal counts, so that a diagonal does not fold onto itself.
        const auto longest = std::ranges::max_element(cells) - cells.begin();
        cells[longest] = std::floor(cells[longest] * (0.89 + 0.013 * static_cast<double>(longest)));
    }
    return cells;
}

/// A period has to be a whole number of folds.
void fit_axis(SphereLevel& level, int axis, double cells, double width, double period) {
    double folds_per_length = 1 / (cells * width);
    if (period > 0) {
        const double per_period = std::max(1.0, std::floor(period / width));
        const double folds = std::max(1.0, std::round(per_period / cells));
        cells = std::floor(per_period / folds);
        folds_per_length = folds / period;
    }
    level.cells[axis] = std::max(1, static_cast<int>(cells));
    level.folds_per_length[axis] = folds_per_length;
}

}  // namespace

void Sizes::add(double radius) {
    constexpr int below_two_bits_of_fraction = 50;
    Class& size = classes_[static_cast<int>(std::bit_cast<std::uint64_t>(std::abs(radius)) >>
                                            below_two_bits_of_fraction)];
    size.largest_radius = std::max(size.largest_radius, radius);
    ++size.count;
    second_ = std::max(second_, std::min(largest_, radius));
    largest_ = std::max(largest_, radius);
}

void Sizes::merge(const Sizes& more) {
    for (const auto& [key, size] : more.classes_) {
        Class& own = classes_[key];
        own = {std::max(own.largest_radius, size.largest_radius), own.count + size.count};
    }
    second_ = std::max({second_, more.second_, std::min(largest_, more.largest_)});
    largest_ = std::max(largest_, more.largest_);
}

Sizes Sizes::scaled(double share) const {
    Sizes part = *this;
    for (auto& [key, size] : part.classes_)
        size.count = static_cast<std::size_t>(std::ceil(share * static_cast<double>(size.count)));
    return part;
}

SphereGrid plan_grid(const Sizes& sizes, std::span<const Quad> sample, const Periods& periods,
                     double skin) {
    // A little more than a search spans, which then meets three cells along an axis and not four.
    const auto width_for = [&](double radius) { return 1.0021 * (2 * radius + skin); };
    const double widest = width_for(sizes.largest_radius());
    std::array<Spread, 3> spreads;
    for (int axis = 0; axis < 3; ++axis) spreads[axis] = spread_along(sample, axis, widest);

    SphereGrid grid{};
    grid.periods = periods;
    grid.skin = skin;
    const auto axes =
        order_of_axes({spreads[0].length, spreads[1].length, spreads[2].length}, widest);
    Lengths spread{};
    for (int axis = 0; axis < 3; ++axis) {
        grid.axes[axis] = axes[axis];
        grid.origin[axis] = spreads[axes[axis]].low;
        spread[axis] = spreads[axes[axis]].length;
    }

    double larger_cells = 0;  // what the levels so far fill, in cubes of the widest cell
    for (const auto& [radius, count] : levels_of(sizes)) {
        const double spheres = std::max(1.0, static_cast<double>(count));
        // Few small spheres among many large ones get wide cells, or those would search empty ones.
        const double width =
            std::max(width_for(radius), widest * std::min(1.0, std::cbrt(larger_cells / spheres)));
        larger_cells += spheres * std::pow(width_for(radius) / widest, 3);
        const Lengths cells =
            cells_within(spread, width, std::min(buckets_per_sphere * spheres + 64, 1.5e8));

        SphereLevel& level = grid.levels[grid.level_count++];
        level.largest_radius = radius;
        level.first_bucket = grid.bucket_count;
        for (int axis = 0; axis < 3; ++axis) {
            fit_axis(level, axis, cells[axis], width, periods.length[axes[axis]]);
        }
        grid.bucket_count += level.cells[0] * level.cells[1] * level.cells[2];
    }
    return grid;
}

SphereGrid with_passive_first(SphereGrid grid, const Territory& core) {
    grid.core = core;
    grid.passive_buckets = grid.bucket_count;
    for (SphereLevel& level : std::span(grid.levels, grid.level_count))
        level.first_bucket += grid.passive_buckets;
    grid.bucket_count *= 2;
    return grid;
}

}  // namespace whorl::neighbors
