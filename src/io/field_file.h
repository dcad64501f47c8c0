// Fields of the last step of a saved state, or of the root of any other HDF5 file. Every failure
// throws InputError with the file's name.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "io/snapshot.h"

namespace whorl::io {

bool has_field(const std::filesystem::path& path, const std::string& name);

Shape stored_shape(const std::filesystem::path& path, const std::string& name);

/// The field must hold numbers, and have this shape. `axis` is the one that the slab crosses.
std::vector<double> read_field(const std::filesystem::path& path, const std::string& name,
                               const Shape& shape, const Slab& slab = {}, int axis = 2);

/// Likewise.
std::vector<double> read_field(const std::filesystem::path& path, const std::string& name,
                               const Shape& shape, const Patch& points);

/// Such as `position/x`, of a species in the last step of a saved state: this rank's share.
std::vector<double> read_particle_dataset(const std::filesystem::path& path,
                                          const std::string& species, const std::string& name,
                                          const Ranks& ranks = Ranks::alone());

}  // namespace whorl::io
