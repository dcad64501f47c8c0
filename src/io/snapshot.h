#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "core/mesh.h"
#include "core/resumable.h"
#include "core/spheres.h"

namespace whorl::io {

/// The values of a 3D field that have one index along an axis.
struct Slice {
    int axis = 2;
    std::int64_t index = 0;
};

/// The state at one step. Writers fetch a slab when they need it, so the host holds one at a time.
struct Snapshot {
    Mesh mesh;
    std::vector<Field> fields;
    std::function<std::vector<double>(const Field&, const Slab&)> read;
    std::int64_t step = 0;
    double time = 0;
    double dt = 0;
    std::optional<Spheres> spheres{};  ///< in place of the mesh and the fields
    /// Optional: what `read_slice` gives, from a source that can fetch just that.
    std::function<std::vector<double>(const Field&, const Slice&)> cut{};
    const Memento* memento = nullptr;  ///< makes it a checkpoint
    /// Only for a picture: it has one in so many of the run's spheres, or cells along each axis.
    std::int64_t thinning = 1;
    Traits traits{};
};

/// The number of values along each axis, in the order of the files: [z,] y, x.
using Shape = std::vector<std::int64_t>;

Shape shape_of(const Mesh& mesh, Centering centering);

/// Covers `shape` with slabs of a few megabytes, all but the last a multiple of `multiple` thick.
std::vector<Slab> slabs_of(const Shape& shape, std::int64_t multiple = 1);

/// Of the two other axes, the later comes first, as in the files. A 2D field is its own slice.
std::vector<double> read_slice(const Snapshot& snapshot, const Field& field, const Slice& slice);

}  // namespace whorl::io
