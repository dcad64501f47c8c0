#include "mhd/mesh_folder.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <fstream>
#include <optional>
#include <system_error>

#include "core/precision.h"
#include "core/text.h"
#include "grid/volume.h"
#include "mhd/names.h"

namespace whorl::mhd {
namespace {

namespace fs = std::filesystem;
using Segment = MeshFolder::Segment;

static_assert(std::endian::native == std::endian::little, "as the files are");

[[noreturn]] void refuse(const fs::path& path, std::string_view cause, int line = 0) {
    throw InputError(located({path, line}, cause));
}

std::optional<double> parse_exact_time(std::string_view text) {
    if (!text.starts_with("0x")) return parse_real(text);
    double time = 0;
    const char* const end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data() + 2, end, time, std::chars_format::hex);
    return error == std::errc() && stop == end ? std::optional(time) : std::nullopt;
}

std::optional<IndexEntry> parse_entry(std::string_view line) {
    const auto items = split(line, ',');
    if (items.size() != 8) return std::nullopt;
    std::array<std::int64_t, 6> numbers{};
    for (std::size_t k = 0; k < numbers.size(); ++k) {
        numbers[k] = parse_integer(trimmed(items[k])).value_or(-1);
    }
    const auto [is_double, mx, my, mz, step, slot] = numbers;
    const auto time = parse_exact_time(trimmed(items.back()));
    const auto [fewest, most] = std::minmax({mx, my, mz});
    if (std::ranges::min(numbers) < 0 || is_double > 1 || step > most_steps ||
        fewest <= ghosts_per_axis || most > most_points_per_axis + ghosts_per_axis || !time ||
        !std::isfinite(*time)) {
        return std::nullopt;
    }
    return IndexEntry{.precision = is_double == 1 ? Precision::float64 : Precision::float32,
                      .shape = {mz - ghosts_per_axis, my - ghosts_per_axis, mx - ghosts_per_axis},
                      .slot = slot,
                      .epoch = {step, *time}};
}

/// Empty if the folder has no index.
std::vector<IndexEntry> read_index_file(const fs::path& folder) {
    std::vector<IndexEntry> entries;
    std::ifstream file(folder / index_name);
    int number = 0;
    for (std::string line; std::getline(file, line);) {
        ++number;
        if (trimmed(line).empty() || line.find("use_double") != std::string::npos) continue;
        const auto entry = parse_entry(line);
        if (!entry) {
            refuse(folder / index_name,
                   fmt::format("this line must have the numbers {}", trimmed(index_header)),
                   number);
        }
        entries.push_back(*entry);
    }
    return entries;
}

std::vector<IndexEntry> read_index(const fs::path& folder) {
    std::vector<IndexEntry> entries = read_index_file(folder);
    if (const auto pending = pending_entry(folder)) entries.push_back(*pending);
    return entries;
}

/// From a name like `VTXBUF_UUX-segment-0-0-64-1.mesh`.
std::optional<Segment> parse_segment(const fs::path& file) {
    const std::string stem = file.stem();
    const auto parts = split(stem, '-');
    if (file.extension() != ".mesh" || parts.size() != 6 || parts[1] != "segment") return {};
    const auto number = [&](std::size_t k) { return parse_integer(parts[k]).value_or(-1); };
    const std::array offset{number(4), number(3), number(2)};
    if (std::ranges::min(offset) < 0 || number(5) < 0) return {};
    return Segment{
        .file = file, .field = std::string(parts[0]), .slot = number(5), .offset = offset};
}

/// Pending ones come first, and so outdate the others.
std::vector<Segment> list_segments(const fs::path& folder) try {
    std::vector<Segment> segments;
    const auto add = [&](const fs::path& place) {
        for (const auto& entry : fs::directory_iterator(place)) {
            if (const auto segment = parse_segment(entry.path())) segments.push_back(*segment);
        }
    };
    if (pending_entry(folder)) add(folder / pending_folder);
    add(folder);
    return segments;
} catch (const fs::filesystem_error& error) {
    refuse(folder, "cannot read: " + error.code().message());
}

std::int64_t size_of(const fs::path& file) {
    std::error_code cause;
    const auto bytes = fs::file_size(file, cause);
    if (cause) refuse(file, "cannot read: " + cause.message());
    return static_cast<std::int64_t>(bytes);
}

std::int64_t bytes_of(std::span<const std::int64_t> extent, Precision precision) {
    return extent[0] * extent[1] * extent[2] * static_cast<std::int64_t>(grid::bytes_of(precision));
}

/// Fills in those rows of a slab of the whole grid that the segment has.
template <class Real>
void read_segment(const Segment& segment, const io::Shape& shape, const Slab& slab,
                  std::span<double> values) {
    const auto [z0, y0, x0] = segment.offset;
    const auto [depth, height, width] = segment.extent;
    const std::int64_t first = std::max(slab.first, z0);
    const std::int64_t end = std::min(slab.first + slab.planes, z0 + depth);
    if (first >= end) return;

    std::vector<Real> plane(height * width);
    const auto bytes = static_cast<std::streamsize>(std::span(plane).size_bytes());
    std::ifstream file(segment.file, std::ios::binary);
    file.seekg((first - z0) * bytes);
    for (std::int64_t z = first; z < end; ++z) {
        if (!file.read(reinterpret_cast<char*>(plane.data()), bytes)) {
            refuse(segment.file, "cannot read: " + std::generic_category().message(errno));
        }
        for (std::int64_t y = 0; y < height; ++y) {
            const std::int64_t row = (z - slab.first) * shape[1] + y0 + y;
            std::copy_n(&plane[y * width], width, &values[row * shape[2] + x0]);
        }
    }
}

}  // namespace

std::string index_line(const IndexEntry& entry) {
    return fmt::format(
        "{0},{1},{2},{3},{4},{5},{6:g},{6:a}\n", entry.precision == Precision::float64 ? 1 : 0,
        entry.shape[2] + ghosts_per_axis, entry.shape[1] + ghosts_per_axis,
        entry.shape[0] + ghosts_per_axis, entry.epoch.step, entry.slot, entry.epoch.time);
}

std::string mesh_file_name(Variable variable, std::int64_t slot) {
    return fmt::format("{}-segment-0-0-0-{}.mesh", buffer_name(variable), slot);
}

std::optional<IndexEntry> pending_entry(const fs::path& folder) {
    const auto entries = read_index_file(folder / pending_folder);
    return entries.empty() ? std::nullopt : std::optional(entries.back());
}

bool is_mesh_folder(const fs::path& path) {
    if (std::error_code absent; fs::is_directory(path, absent)) return true;
    if (path.extension() == ".mesh") refuse(path, "this is one field; give --initial its folder");
    return false;
}

fs::path snapshots_in(const fs::path& path) {
    std::error_code absent;
    return fs::is_directory(path / snapshots_folder, absent) ? path / snapshots_folder : path;
}

Epoch last_epoch(const fs::path& path) {
    const auto index = read_index(snapshots_in(path));
    if (index.empty()) {
        refuse(path, fmt::format("AC_start_step = -1 needs a folder of snapshots with its {}",
                                 index_name));
    }
    return index.back().epoch;
}

MeshFolder::MeshFolder(const fs::path& path, const Conf& conf)
    : folder_(snapshots_in(path)), segments_(list_segments(folder_)) {
    if (segments_.empty()) {
        refuse(folder_, fmt::format("there is no snapshot here, with files named like {}",
                                    mesh_file_name(Variable::lnrho, 0)));
    }
    const auto index = read_index(folder_);
    const std::int64_t slot = conf.continues && !index.empty()
                                  ? index.back().slot
                                  : std::ranges::min(segments_, {}, &Segment::slot).slot;
    entry_ = {
        .precision = conf.problem.precision, .shape = conf.shape(), .slot = slot, .epoch = {}};
    for (const IndexEntry& entry : index) {
        if (entry.slot != slot) continue;
        entry_ = entry;
        is_indexed_ = true;
    }
}

std::vector<Segment> MeshFolder::segments_of(Variable variable) const {
    std::vector<Segment> segments;
    for (Segment segment : segments_) {
        if (segment.field != buffer_name(variable) || segment.slot != entry_.slot) continue;
        // One file for the whole grid outdates those that several ranks left in the same slot.
        const bool is_whole = std::ranges::max(segment.offset) == 0 &&
                              size_of(segment.file) == bytes_of(shape(), precision());
        std::ranges::copy(shape(), segment.extent.begin());
        if (is_whole) return {segment};
        segments.push_back(segment);
    }
    if (segments.empty()) {
        refuse(folder_, fmt::format("the run evolves {}, but there is no {}", field_name(variable),
                                    mesh_file_name(variable, entry_.slot)));
    }

    std::int64_t bytes = 0;
    for (Segment& segment : segments) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            std::int64_t end = shape()[axis];
            for (const Segment& other : segments) {
                if (other.offset[axis] > segment.offset[axis]) {
                    end = std::min(end, other.offset[axis]);
                }
            }
            segment.extent[axis] = std::max<std::int64_t>(end - segment.offset[axis], 0);
        }
        check_size(segment);
        bytes += bytes_of(segment.extent, precision());
    }
    if (bytes != bytes_of(shape(), precision())) {
        refuse(folder_, fmt::format("the segments of {} in slot {} do not cover {} points",
                                    buffer_name(variable), entry_.slot, size_name(shape())));
    }
    return segments;
}

void MeshFolder::check_size(const Segment& segment) const {
    const std::int64_t found = size_of(segment.file);
    const std::int64_t needed = bytes_of(segment.extent, precision());
    if (found == needed) return;
    refuse(segment.file,
           fmt::format("it has {} bytes, which is {} values in double precision or {} in single; "
                       "{} points in {} precision take {}{}",
                       found, found / grid::bytes_of(Precision::float64),
                       found / grid::bytes_of(Precision::float32), size_name(segment.extent),
                       precision_name(precision()), needed,
                       is_indexed_ ? fmt::format(", as {} has it", index_name)
                                   : fmt::format(". A snapshot of another size or precision than "
                                                 "the run's needs its {} beside it",
                                                 index_name)));
}

io::Regridded::Read MeshFolder::field(Variable variable) const {
    const auto read =
        precision() == Precision::float64 ? read_segment<double> : read_segment<float>;
    return [read, segments = segments_of(variable), whole = shape()](const Slab& slab) {
        std::vector<double> values(slab.planes * whole[1] * whole[2]);
        for (const Segment& segment : segments) read(segment, whole, slab, values);
        return values;
    };
}

}  // namespace whorl::mhd
