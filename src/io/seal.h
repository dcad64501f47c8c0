// A sealed file begins with a block of text that has its length and its checksum. HDF5 passes over
// that as a user block, and damage is found before HDF5 can stumble over it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <limits>
#include <optional>

namespace whorl::io {

inline constexpr std::size_t seal_bytes = 512;

/// The CRC-32 of up to `count` bytes from `first` on. None if the file cannot be read.
std::optional<std::uint32_t> checksum_of(
    const std::filesystem::path& path, std::uint64_t first = 0,
    std::uint64_t count = std::numeric_limits<std::uint64_t>::max());

/// Writes over the first `seal_bytes`, and returns the checksum. Throws Error `write_failed`.
std::uint32_t seal(const std::filesystem::path& path);

bool looks_sealed(const std::filesystem::path& path);
/// The checksum, if the file has a seal and is what that says.
std::optional<std::uint32_t> verified_seal(const std::filesystem::path& path);

}  // namespace whorl::io
