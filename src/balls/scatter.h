// Scenes from a seed.
#pragma once

#include <cstdint>
#include <vector>

#include "balls/setup.h"

namespace whorl::balls {

/// Of the box, on average.
double covered_share(std::int64_t count, Radii radii);

/// No two overlap. Radii are uniform, and so is each component of the velocity, up to `speed`.
/// Throws InputError if they do not fit.
std::vector<Disc> scatter(std::int64_t count, Radii radii, double speed, const Physics& physics,
                          std::uint64_t seed);

/// Bright ones, as 0xRRGGBB.
std::vector<std::uint32_t> random_colours(std::size_t count, std::uint64_t seed);

}  // namespace whorl::balls
