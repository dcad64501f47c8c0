#include <algorithm>
#include <stdexcept>

#include "components/mask_array.h"

namespace whorl::components {
namespace {

/// The cells of one run along one axis: `weight` of them at each index from `low` to `high`.
struct Stretch {
    std::int64_t low = 0;
    std::int64_t high = 0;
    std::int64_t weight = 1;

    [[nodiscard]] double cells() const { return static_cast<double>((high - low + 1) * weight); }
};

/// Calls `visit(component, stretches)` for each run of one label, with components from 0.
template <class Visit>
void visit_runs(std::span<const std::uint32_t> labels, std::span<const std::int64_t> shape,
                const Visit& visit) {
    const std::int64_t width = shape.back();
    const std::int64_t height = shape[shape.size() - 2];
    for (std::int64_t row = 0; row * width < std::ssize(labels); ++row) {
        const std::uint32_t* cells = &labels[row * width];
        for (std::int64_t begin = 0, end = 0; begin < width; begin = end) {
            while (end < width && cells[end] == cells[begin]) ++end;
            if (cells[begin] == 0) continue;
            const std::array<Stretch, 3> all{{{row / height, row / height, end - begin},
                                              {row % height, row % height, end - begin},
                                              {begin, end - 1, 1}}};
            visit(std::size_t{cells[begin]} - 1, std::span(all).last(shape.size()));
        }
    }
}

/// Mends the reaches along a periodic axis of those components that touch both its faces and leave
/// a gap between. Their centroids are still sums.
void join_across(std::span<const std::uint32_t> labels, std::span<const std::int64_t> shape,
                 std::size_t axis, std::vector<Reach>& reaches) {
    const std::int64_t length = shape[axis];
    const std::size_t count = reaches.size() / shape.size();
    const auto reach_of = [&](std::size_t component) -> Reach& {
        return reaches[component * shape.size() + axis];
    };
    // A bit for each index of each such component: no more than the mask has cells.
    std::vector<std::int64_t> first_bit(count, -1);
    std::int64_t bits = 0;
    for (std::size_t component = 0; component < count; ++component) {
        if (reach_of(component).high - reach_of(component).low < length - 1) continue;
        first_bit[component] = bits;
        bits += length;
    }
    if (bits == 0) return;
    std::vector<bool> present(bits);
    visit_runs(labels, shape, [&](std::size_t component, std::span<const Stretch> run) {
        if (first_bit[component] < 0) return;
        const auto own = present.begin() + first_bit[component];
        std::fill(own + run[axis].low, own + run[axis].high + 1, true);
    });
    for (std::size_t component = 0; component < count; ++component) {
        if (first_bit[component] < 0) continue;
        const auto own = present.begin() + first_bit[component];
        const auto gap = std::find(own, own + length, false);
        if (gap == own + length) continue;
        reach_of(component).high = gap - own - 1;
        reach_of(component).low = std::find(gap, own + length, true) - own;
    }
    visit_runs(labels, shape, [&](std::size_t component, std::span<const Stretch> run) {
        Reach& reach = reach_of(component);
        if (run[axis].high < reach.low)
            reach.centroid += run[axis].cells() * static_cast<double>(length);
    });
}

}  // namespace

std::vector<Reach> measure_regions(std::span<const std::uint32_t> labels, std::size_t count,
                                   std::span<const std::int64_t> shape,
                                   const std::array<bool, 3>& periodic) {
    const std::size_t axes = shape.size();
    std::vector<Reach> reaches(count * axes);
    std::vector<double> sizes(count);
    visit_runs(labels, shape, [&](std::size_t component, std::span<const Stretch> run) {
        if (component >= count) throw std::logic_error("a label is above the count of regions");
        for (std::size_t axis = 0; axis < axes; ++axis) {
            Reach& reach = reaches[component * axes + axis];
            const Stretch& stretch = run[axis];
            reach.low = sizes[component] == 0 ? stretch.low : std::min(reach.low, stretch.low);
            reach.high = std::max(reach.high, stretch.high);
            reach.centroid += stretch.cells() * static_cast<double>(stretch.low + stretch.high) / 2;
        }
        sizes[component] += run[0].cells();
    });
    for (std::size_t axis = 0; axis < axes; ++axis) {
        if (periodic.at(axis)) join_across(labels, shape, axis, reaches);
        for (std::size_t component = 0; component < count; ++component) {
            double& centroid = reaches[component * axes + axis].centroid;
            const double size = std::max(sizes[component], 1.0);
            const double turn = size * static_cast<double>(shape[axis]);
            centroid = (centroid < turn ? centroid : centroid - turn) / size;
        }
    }
    return reaches;
}

}  // namespace whorl::components
