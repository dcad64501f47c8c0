// GAP, ECL and binary Ligra: offsets, then targets of four bytes, all little-endian and from 0.
#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "graphs/formats.h"
#include "graphs/offsets.h"
#include "graphs/pieces.h"
#include "graphs/scan.h"
#include "graphs/vertices.h"

namespace whorl::graphs {
namespace {

struct ArcList {
    std::uint64_t vertices = 0;
    std::uint64_t arcs = 0;
    std::size_t offset_bytes = 4;
    std::size_t arc_bytes = 4;  ///< eight if a weight follows each target
};

class TargetReader final : public PieceReader {
public:
    TargetReader(const Input& input, const ArcList& list, const Offsets& offsets, Sink& sink)
        : input_(input), list_(list), offsets_(offsets), batch_(sink.among(list.vertices)) {}

    void read(const Piece& piece) override {
        if (piece.bytes.empty()) return;
        const std::uint64_t first = (piece.offset - input_.offset()) / list_.arc_bytes;
        const std::uint64_t end =
            std::min(first + piece.bytes.size() / list_.arc_bytes, list_.arcs);
        std::size_t owner = offsets_.owner(first);
        for (std::uint64_t arc = first; arc < end; ++arc) {
            const std::size_t at = (arc - first) * list_.arc_bytes;
            const auto target = load<std::uint32_t>(&piece.bytes[at]);
            if (target >= list_.vertices) {
                input_.fail_at_offset(
                    piece.offset + at,
                    fmt::format("the id {} is out of range; there are {} vertices", target,
                                list_.vertices));
            }
            owner = offsets_.owner(arc, owner);
            batch_.add(owner, target);
        }
        batch_.flush();
    }

private:
    const Input& input_;
    ArcList list_;
    const Offsets& offsets_;
    Batch batch_;
};

/// Returns the size of the file.
std::uint64_t read_targets(Input& input, const ArcList& list, const Offsets& offsets, Sink& sink) {
    const auto make = [&] { return std::make_unique<TargetReader>(input, list, offsets, sink); };
    return read_pieces(input, {.cut = Cut::at_eight_bytes}, make).offset;
}

std::string take_exactly(Input& input, std::size_t count, std::string_view part) {
    std::string bytes = input.take(count);
    if (bytes.size() < count) {
        input.fail_at_offset(input.offset(),
                             fmt::format("the file is truncated within its {}", part));
    }
    return bytes;
}

Offsets read_offsets(Input& input, const ArcList& list, std::uint64_t count) {
    Offsets offsets(list.arcs);
    if (input.source().size()) offsets.reserve(count);
    const std::size_t width = list.offset_bytes;
    while (count > 0) {
        const std::uint64_t some = std::min<std::uint64_t>(count, 1 << 16);
        const std::uint64_t first_byte = input.offset();
        const std::string bytes = take_exactly(input, some * width, "offsets");
        for (std::size_t at = 0; at < bytes.size(); at += width) {
            const std::uint64_t start =
                width == 8 ? load<std::uint64_t>(&bytes[at]) : load<std::uint32_t>(&bytes[at]);
            if (!offsets.add(start)) {
                input.fail_at_offset(
                    first_byte + at,
                    fmt::format("{} cannot be the next offset; {}", start, offsets.allowed()));
            }
        }
        count -= some;
    }
    return offsets;
}

std::uint64_t checked_count(const Input& input, std::uint64_t offset, std::int64_t count,
                            std::string_view what, std::uint64_t most) {
    if (static_cast<std::uint64_t>(count) > most) {
        input.fail_at_offset(
            offset,
            fmt::format("the header claims {} {}; from 0 to {} are allowed", count, what, most));
    }
    return count;
}

/// Reads what follows a header. The file may have either of two sizes.
VerticesRead read_arc_list(Input& input, const ArcList& list, std::uint64_t size,
                           std::uint64_t other_size, Sink& sink) {
    const auto check = [&](std::uint64_t found) {
        if (found == size || found == other_size) return;
        const bool is_short = found < std::max(size, other_size);
        input.fail_at_offset(
            is_short ? found : size,
            fmt::format("the file has {} bytes, but its header's {} vertices and {} arcs take {}{}",
                        found, list.vertices, list.arcs, found < size ? size : other_size,
                        is_short ? "; it is truncated, or the header is wrong" : ""));
    };
    if (const auto known = input.source().size()) check(*known);
    const Offsets offsets = read_offsets(input, list, list.vertices + 1);
    if (offsets.last() != list.arcs) {
        input.fail_at_offset(input.offset() - list.offset_bytes,
                             fmt::format("the last offset is {}, but the header has {} arcs",
                                         offsets.last(), list.arcs));
    }
    check(read_targets(input, list, offsets, sink));
    return numbered_vertices(list.vertices, 0);
}

VerticesRead read_gap(Input& input, std::size_t arc_bytes, Sink& sink) {
    const std::string header = take_exactly(input, 17, "header");
    if (header[0] != 0 && header[0] != 1) {
        input.fail_at_offset(0, "the first byte must be 0 or 1, for whether the graph is directed");
    }
    const ArcList list{
        .vertices =
            checked_count(input, 9, load<std::int64_t>(&header[9]), "vertices", most_vertices),
        .arcs = checked_count(input, 1, load<std::int64_t>(&header[1]), "arcs", most_edges),
        .offset_bytes = 8,
        .arc_bytes = arc_bytes};
    // A directed graph is followed by its transpose, which has the same edges.
    const std::uint64_t copies = header[0] == 1 ? 2 : 1;
    const std::uint64_t size =
        header.size() + copies * (8 * (list.vertices + 1) + arc_bytes * list.arcs);
    return read_arc_list(input, list, size, size, sink);
}

/// One of the three files of a graph in Ligra's binary form.
class LigraPart {
public:
    LigraPart(const Input& given, const char* suffix)
        : source_(std::filesystem::path(given.source().name()).replace_extension(suffix)),
          input_(source_, given.options()) {}

    Input& input() { return input_; }

    [[nodiscard]] std::uint64_t size() const {
        const auto known = source_.size();
        if (!known) input_.fail("must be a plain file, since only its size tells what it holds");
        return *known;
    }

private:
    io::Source source_;
    Input input_;
};

VerticesRead read_ligra_files(const Input& given, bool is_weighted, Sink& sink) {
    LigraPart config(given, ".config");
    LigraPart index(given, ".idx");
    LigraPart targets(given, ".adj");
    config.input().begin_text();
    ArcList list;
    list.vertices = declared_vertices(config.input(), 1, trimmed(config.input().take_line()));
    list.offset_bytes = index.size() == 8 * list.vertices ? 8 : 4;
    if (index.size() != list.offset_bytes * list.vertices) {
        index.input().fail_at_offset(
            index.size(), fmt::format("the file ends here, but {} vertices take {} or {} bytes",
                                      list.vertices, 4 * list.vertices, 8 * list.vertices));
    }
    const std::size_t bytes_for_each = is_weighted ? 8 : 4;
    if (targets.size() % bytes_for_each != 0) {
        targets.input().fail_at_offset(targets.size(), "the file is truncated within an arc");
    }
    list.arcs = targets.size() / bytes_for_each;
    const Offsets offsets = read_offsets(index.input(), list, list.vertices);
    // Weights would follow all targets, and so look like arcs of the last vertex.
    const bool may_be_weighted =
        list.arcs > 0 && list.arcs % 2 == 0 && 2 * offsets.last() <= list.arcs;
    if (may_be_weighted && given.options().format.empty()) {
        targets.input().fail_at_offset(targets.size() / 2,
                                       "the rest may be weights or the last vertex's arcs; say "
                                       "--as weighted-ligra or --as ligra");
    }
    read_targets(targets.input(), list, offsets, sink);
    return numbered_vertices(list.vertices, 0);
}

}  // namespace

VerticesRead read_sg(Input& input, Sink& sink) { return read_gap(input, 4, sink); }
VerticesRead read_wsg(Input& input, Sink& sink) { return read_gap(input, 8, sink); }

VerticesRead read_egr(Input& input, Sink& sink) {
    const std::string header = take_exactly(input, 8, "header");
    const ArcList list{
        .vertices =
            checked_count(input, 0, load<std::int32_t>(header.data()), "vertices", INT32_MAX),
        .arcs = checked_count(input, 4, load<std::int32_t>(&header[4]), "arcs", INT32_MAX)};
    const std::uint64_t size = header.size() + 4 * (list.vertices + 1 + list.arcs);
    const std::uint64_t weighted_size = size + 4 * list.arcs;
    return read_arc_list(input, list, size, weighted_size, sink);
}

VerticesRead read_ligra(Input& input, Sink& sink) { return read_ligra_files(input, false, sink); }

VerticesRead read_weighted_ligra(Input& input, Sink& sink) {
    return read_ligra_files(input, true, sink);
}

}  // namespace whorl::graphs
