#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>

#include "io/array.h"
#include "io/source.h"

namespace whorl::io {

enum class ArrayFormat { npy, tiff, hdf5 };

/// By the first bytes, then by the suffix.
std::optional<ArrayFormat> array_format(Source& source);

/// `dataset` is a path in an HDF5 file, and may be empty if that has only one. Throws InputError.
Array read_array(Source& source, ArrayFormat format, const std::string& dataset);

/// Of unsigned integers `width` bytes wide. The file appears whole or not at all. Throws Error
/// `write_failed`.
void write_npy(const std::filesystem::path& path, std::span<const std::int64_t> shape,
               std::span<const std::byte> values, std::size_t width);

}  // namespace whorl::io
