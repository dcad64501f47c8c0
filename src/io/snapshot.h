#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "core/mesh.h"
#include "core/spheres.h"

namespace whorl::io {

/// The state at one step. Writers fetch a slab when they need it, so the host holds one at a time.
struct Snapshot {
    Mesh mesh;
    std::vector<Field> fields;
    std::function<std::vector<double>(const Field&, const Slab&)> read;
    std::int64_t step = 0;
    double time = 0;
    double dt = 0;
    std::optional<Spheres> spheres{};  ///< in place of the mesh and the fields
};

/// The number of values along each axis, in the order of the files: [z,] y, x.
using Shape = std::vector<std::int64_t>;

Shape shape_of(const Mesh& mesh, Centering centering);

/// Covers `shape` with slabs of a few megabytes, all but the last a multiple of `multiple` thick.
std::vector<Slab> slabs_of(const Shape& shape, std::int64_t multiple = 1);

}  // namespace whorl::io
