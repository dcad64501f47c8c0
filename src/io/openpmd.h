// Saved states: HDF5 files that follow openPMD 1.1, https://github.com/openPMD/openPMD-standard.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <span>
#include <string>

#include "core/input.h"
#include "io/snapshot.h"

namespace whorl::io {

/// Raise the version when an older Whorl would misread a new file, and keep reading the old ones.
constexpr std::uint32_t format_version = 1;
constexpr const char* format_attribute = "whorlFormat";

// What pictures need and the standard has no place for.
/// Of the group of meshes or of a species: the solver's fields in order, and the signed ones.
constexpr const char* fields_attribute = "whorlFields";
constexpr const char* signed_attribute = "whorlSignedFields";
/// Of a species.
constexpr const char* box_low_attribute = "whorlBoxLow";
constexpr const char* box_high_attribute = "whorlBoxHigh";
constexpr const char* dimensions_attribute = "whorlDimensions";
/// Of a component of a record: its name in a table.
constexpr const char* column_attribute = "whorlColumn";

/// Of the file: the Traits, as JSON.
constexpr const char* traits_attribute = "whorlTraits";

/// Of an index: its pieces, from its own folder.
constexpr const char* pieces_attribute = "whorlPieces";

// What a checkpoint has beside a saved state. docs/checkpoints.md describes it.
constexpr std::uint32_t checkpoint_format_version = 1;
constexpr const char* checkpoint_format_attribute = "whorlCheckpointFormat";
constexpr const char* checkpoint_group = "/checkpoint";
constexpr const char* notes_path = "/checkpoint/notes";
inline std::string table_path(const std::string& table) { return "/checkpoint/" + table; }

/// What made a file.
struct Provenance {
    std::string whorl_version;
    Input input;
    /// The name of the files of its series, with `%T` for the step. Empty if it stands alone.
    std::string series;
    bool is_sealed = false;  ///< and then synced to the disk too
};

/// What one rank has written of a state.
struct Piece {
    std::string name;  ///< from the folder of the index
    Patch cells;
    std::int64_t spheres = 0;
    std::map<std::string, std::int64_t> rows{};  ///< of a checkpoint's tables
};

/// The group that holds the fields of a step, with a slash at its end.
std::string meshes_path(std::int64_t step);
/// Likewise, the records of a species of particles.
std::string species_path(std::int64_t step, const std::string& species);

/// The file appears whole or not at all. With `pieces` it is their index, and takes no value from
/// the snapshot. Returns the checksum of a sealed file. Throws Error `write_failed`.
std::uint32_t write_openpmd(const std::filesystem::path& path, const Snapshot& snapshot,
                            const Provenance& provenance, std::span<const Piece> pieces = {});

}  // namespace whorl::io
