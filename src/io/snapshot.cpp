#include "io/snapshot.h"

#include <algorithm>
#include <utility>

namespace whorl::io {

Shape shape_of(const Mesh& mesh, Centering centering) {
    Shape shape;
    for (const Axis& axis : mesh) {
        shape.insert(shape.begin(), axis.cells + (centering == Centering::node ? 1 : 0));
    }
    return shape;
}

std::vector<Slab> slabs_of(const Shape& shape, std::int64_t multiple) {
    if (shape.size() < 3) return {Slab{}};
    constexpr std::int64_t values_per_slab = 1 << 20;
    const std::int64_t fitting = values_per_slab / (shape[1] * shape[2] * multiple);
    const std::int64_t planes = multiple * std::max<std::int64_t>(fitting, 1);
    std::vector<Slab> slabs;
    for (std::int64_t first = 0; first < shape[0]; first += planes) {
        slabs.push_back({first, std::min(planes, shape[0] - first)});
    }
    return slabs;
}

std::vector<double> read_slice(const Snapshot& snapshot, const Field& field, const Slice& slice) {
    if (slice.axis == 2) return snapshot.read(field, {slice.index, 1});
    if (snapshot.cut) return snapshot.cut(field, slice);
    const Shape shape = shape_of(snapshot.mesh, field.centering);
    const std::int64_t length = slice.axis == 0 ? shape[1] : shape[2];
    std::vector<double> values;
    for (const Slab& slab : slabs_of(shape)) {
        const std::vector<double> planes = snapshot.read(field, slab);
        for (std::int64_t z = 0; z < slab.planes; ++z) {
            for (std::int64_t n = 0; n < length; ++n) {
                const auto [x, y] =
                    slice.axis == 0 ? std::pair(slice.index, n) : std::pair(n, slice.index);
                values.push_back(planes[(z * shape[1] + y) * shape[2] + x]);
            }
        }
    }
    return values;
}

}  // namespace whorl::io
