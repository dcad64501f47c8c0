#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <vector>

#include "io/snapshot.h"

namespace whorl::io {

/// How many spacings an axis is long.
constexpr std::int64_t intervals_of(std::int64_t points, bool periodic) {
    return periodic ? points : points - 1;
}

/// A 3D field on a grid with other numbers of points, by polynomials through six points per axis.
/// The first point of each axis keeps its place; so does the last, unless the axis is periodic.
class Regridded {
public:
    using Read = std::function<std::vector<double>(const Slab&)>;

    /// `periodic` is in the order of the shapes.
    Regridded(Read source, Shape from, const Shape& to, const std::array<bool, 3>& periodic);

    /// Fastest in ascending order, since only the last few planes of the source are kept.
    std::vector<double> read(const Slab& slab);

private:
    struct Term {
        std::int64_t index;
        double weight;
    };
    using Sum = std::vector<Term>;

    static Sum sum_for(std::int64_t point, std::int64_t from, std::int64_t to, bool periodic);
    const std::vector<double>& plane(std::int64_t index);

    Read source_;
    Shape from_;
    bool unchanged_;
    std::array<std::vector<Sum>, 3> sums_;  ///< by axis and point of the new grid
    /// Planes of the source, already on the new grid in y and x.
    std::map<std::int64_t, std::vector<double>> planes_;
};

}  // namespace whorl::io
