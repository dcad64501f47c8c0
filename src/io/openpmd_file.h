// What all readers of saved states need. Private to this folder; it throws hdf5::Failure.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

#include "io/hdf5.h"

namespace whorl::io {

/// Passes a file that has no such attribute.
void require_format(hid_t file, const char* attribute, std::uint32_t latest);

/// Any HDF5 file but a state of a later format.
hdf5::Handle open_readable(const std::filesystem::path& path);

/// None unless the file is laid out like a saved state.
std::optional<std::int64_t> last_step(hid_t file);

}  // namespace whorl::io
