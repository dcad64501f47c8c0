#pragma once

#include <span>
#include <vector>

#include "core/mesh.h"

namespace whorl::view {

/// A field on a 2D mesh as `width` by `height` pixels, in rows from the lowest y. Along an axis
/// with more cells than pixels, a pixel is the mean of what it covers; along another, the value at
/// its centre, which keeps the cells crisp. Without `averages` it is always that.
std::vector<double> resample(std::span<const double> values, const Mesh& mesh, Centering centering,
                             int width, int height, bool averages = true);

}  // namespace whorl::view
