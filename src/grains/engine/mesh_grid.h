// Which triangles a grain may touch, by the cube of a grid in which its centre lies. The choice of
// the cubes changes the speed of a step, never its result.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "grains/kernels/wall_types.h"
#include "grains/matrix.h"

namespace whorl::grains {

/// It has an area.
struct Triangle {
    std::array<Triple, 3> corners{};
    int type = 0;  ///< from 0
};
using Triangles = std::vector<Triangle>;

struct MeshGrid {
    /// There is a triangle, and `reach` is above 0. It may take this `share` of all grids' memory.
    MeshGrid(const Triangles& triangles, double reach, double share);

    MeshBody body{};
    std::vector<Facet> facets;
    std::vector<std::uint32_t> cells;  ///< each list is in the order of the triangles
};

}  // namespace whorl::grains
