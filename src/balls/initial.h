#pragma once

#include <filesystem>
#include <vector>

#include "balls/setup.h"
#include "core/editable.h"

namespace whorl::balls {

inline constexpr const char* species = "balls";

/// As they are, whatever their values. Throws InputError.
std::vector<Disc> read_saved_discs(const std::filesystem::path& path);

/// From a saved state, or a table with the columns r, x, y, vx and vy. Throws InputError.
std::vector<Disc> read_discs(const std::filesystem::path& path, const Physics& physics,
                             const Warn& warn);

/// With other values of `radius`, `position` or `velocity`, whatever they are.
std::vector<Disc> with_values(std::vector<Disc> discs, const NamedValues& arrays);

/// Moves them out of the walls. Throws InputError, which begins with `source`, unless they fit.
std::vector<Disc> admitted(const std::string& source, std::vector<Disc> discs,
                           const Physics& physics, const Warn& warn);

}  // namespace whorl::balls
