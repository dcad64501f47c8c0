#include "view/resample.h"

#include <algorithm>
#include <cstddef>

#include "io/snapshot.h"

namespace whorl::view {
namespace {

struct Share {
    std::size_t index;
    double weight;
};

/// For each pixel along an axis, the values that make it up.
std::vector<std::vector<Share>> footprints(const Axis& axis, Centering centering, int pixels,
                                           bool averages) {
    // Value i holds from i to i + 1. A node's stretch is centred on it, so the walls halve two.
    const double start = centering == Centering::node ? 0.5 : 0;
    const auto cells = static_cast<double>(axis.cells);
    const auto place = [&](double pixel) { return start + pixel * cells / pixels; };

    std::vector<std::vector<Share>> shares(pixels);
    for (int pixel = 0; pixel < pixels; ++pixel) {
        if (axis.cells <= pixels || !averages) {
            shares[pixel] = {{.index = static_cast<std::size_t>(place(pixel + 0.5)), .weight = 1}};
            continue;
        }
        const double from = place(pixel);
        const double to = place(pixel + 1);
        for (auto i = static_cast<std::size_t>(from); static_cast<double>(i) < to; ++i) {
            const auto edge = static_cast<double>(i);
            const double overlap = std::min(to, edge + 1) - std::max(from, edge);
            shares[pixel].push_back({.index = i, .weight = overlap / (to - from)});
        }
    }
    return shares;
}

double mean(std::span<const double> row, const std::vector<Share>& footprint) {
    double sum = 0;
    for (const auto& [index, weight] : footprint) sum += weight * row[index];
    return sum;
}

}  // namespace

std::vector<double> resample(std::span<const double> values, const Mesh& mesh, Centering centering,
                             int width, int height, bool averages) {
    const auto columns = footprints(mesh[0], centering, width, averages);
    const auto rows = footprints(mesh[1], centering, height, averages);
    const auto row_length = static_cast<std::size_t>(io::shape_of(mesh, centering).back());

    std::vector<double> pixels(rows.size() * columns.size());
    for (std::size_t y = 0; y < rows.size(); ++y) {
        for (const auto& [index, weight] : rows[y]) {
            const auto row = values.subspan(index * row_length, row_length);
            for (std::size_t x = 0; x < columns.size(); ++x) {
                pixels[y * columns.size() + x] += weight * mean(row, columns[x]);
            }
        }
    }
    return pixels;
}

}  // namespace whorl::view
