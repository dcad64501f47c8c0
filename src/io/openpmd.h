// Saved states: HDF5 files that follow openPMD 1.1, https://github.com/openPMD/openPMD-standard.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "core/input.h"
#include "io/snapshot.h"

namespace whorl::io {

/// Raise the version when an older Whorl would misread a new file, and keep reading the old ones.
constexpr std::uint32_t format_version = 1;
constexpr const char* format_attribute = "whorlFormat";

/// What made a file.
struct Provenance {
    std::string whorl_version;
    Input input;
    /// The name of the files of its series, with `%T` for the step. Empty if it stands alone.
    std::string series;
};

/// The group that holds the fields of a step, with a slash at its end.
std::string meshes_path(std::int64_t step);
/// Likewise, the records of a species of particles.
std::string species_path(std::int64_t step, const std::string& species);

/// The file appears whole or not at all. Throws Error `write_failed`.
void write_openpmd(const std::filesystem::path& path, const Snapshot& snapshot,
                   const Provenance& provenance);

}  // namespace whorl::io
