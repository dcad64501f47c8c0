#pragma once

#include <cstddef>
#include <vector>

#include "components/point_array.h"
#include "neighbors/cell_list.h"

namespace whorl::components {

/// Points that have been checked against their rule.
struct PointCloud {
    neighbors::Space space;
    std::size_t count = 0;
    std::vector<double> rows;
};

/// Throws InputError. Looks only at the shape.
neighbors::Space space_of(const io::Array& points, const PointRule& rule);

/// Throws InputError.
PointCloud check_points(const io::Array& points, const PointRule& rule);

}  // namespace whorl::components
