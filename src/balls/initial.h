#pragma once

#include <filesystem>
#include <vector>

#include "balls/setup.h"

namespace whorl::balls {

inline constexpr const char* species = "balls";

/// As they are, whatever their values. Throws InputError.
std::vector<Disc> read_saved_discs(const std::filesystem::path& path);

/// From a saved state, or a table with the columns r, x, y, vx and vy. Throws InputError.
std::vector<Disc> read_discs(const std::filesystem::path& path, const Physics& physics,
                             const Warn& warn);

}  // namespace whorl::balls
