// Astaroth's folder of snapshots: a raw file for each field, rank and slot, and an index of them.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/regrid.h"
#include "mhd/conf.h"

namespace whorl::mhd {

constexpr std::string_view snapshots_folder = "output-snapshots";
constexpr std::string_view index_name = "snapshots_info.csv";
/// A snapshot is written here, and counts once this folder has an index of its own. Only then do
/// its files replace those of their slot, so a run that is killed leaves no mixture of two steps.
constexpr std::string_view pending_folder = "pending";
constexpr std::string_view index_header =
    "use_double,mx,my,mz,step_number,modstep,t_step,t_step(exact)\n";

/// The index counts them, though the files lack them.
constexpr std::int64_t ghosts_per_axis = 6;

/// A line of the index.
struct IndexEntry {
    Precision precision = Precision::float64;
    io::Shape shape;
    std::int64_t slot = 0;
    Epoch epoch;
};

std::string index_line(const IndexEntry& entry);

/// Of a file that holds the whole grid.
std::string mesh_file_name(Variable variable, std::int64_t slot);

/// The snapshot that counts but has not yet left `pending_folder` of `folder`, if any.
std::optional<IndexEntry> pending_entry(const std::filesystem::path& folder);

bool is_mesh_folder(const std::filesystem::path& path);

/// `path`, or its `output-snapshots` if it is the folder of a whole run.
std::filesystem::path snapshots_in(const std::filesystem::path& path);

/// Of the last snapshot in the index. Throws InputError if there is none.
Epoch last_epoch(const std::filesystem::path& path);

/// One snapshot of a folder: the last if the conf continues a run, else that in the lowest slot.
/// Without an index it must have the conf's grid and precision. Every failure throws InputError.
class MeshFolder {
public:
    MeshFolder(const std::filesystem::path& path, const Conf& conf);

    [[nodiscard]] const io::Shape& shape() const { return entry_.shape; }
    [[nodiscard]] Precision precision() const { return entry_.precision; }
    [[nodiscard]] io::Regridded::Read field(Variable variable) const;

    /// The part of a field that one rank wrote. The axes are in the order of the shape.
    struct Segment {
        std::filesystem::path file;
        std::string field;
        std::int64_t slot = 0;
        std::array<std::int64_t, 3> offset{}, extent{};
    };

private:
    [[nodiscard]] std::vector<Segment> segments_of(Variable variable) const;
    void check_size(const Segment& segment) const;

    std::filesystem::path folder_;
    std::vector<Segment> segments_;
    IndexEntry entry_;
    bool is_indexed_ = false;
};

}  // namespace whorl::mhd
