// Reads a graph of any format in one pass and on all threads, without keeping its edges.
//
// Which ids occur, and so which vertex each one is, is known only at the end. Until then a vertex
// goes by a slot: a number that may be in any order and leave gaps.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/error.h"
#include "core/text.h"
#include "io/source.h"
#include "whorl/graph.h"

namespace whorl::graphs {

/// What `--as` may name.
Words format_names();

struct ReadOptions {
    std::string format;  ///< if empty: by the banner, then the suffix, then the content

    // For tables. A column is given by its number from 1, or by its name in the header.
    std::optional<bool> header;  ///< whether the first row names the columns, if the user said
    std::vector<std::string> columns;  ///< the two with the ids; if empty, the first two
    std::string weight_column;         ///< if empty, the third
    std::optional<double> min_weight;  ///< a row outside these gives its vertices but no edge
    std::optional<double> max_weight;

    int threads = 1;
    std::size_t piece_bytes = std::size_t{512} * 1024;  ///< what a thread reads at a time
    Warn warn = [](const std::string&) {};
    /// Asked now and then, on the calling thread. True throws Error `stopped`.
    std::function<bool()> stop = [] { return false; };
};

/// Takes some edges between slots, which are all below `slots`. All threads call it at once.
using TakeEdges = std::function<void(std::span<const Edge> edges, std::size_t slots)>;

/// A file's vertices, numbered in the order of their ids.
class Vertices {
public:
    virtual ~Vertices() = default;

    [[nodiscard]] virtual std::size_t count() const = 0;
    [[nodiscard]] virtual std::size_t slots() const = 0;
    /// Whether the vertices have the order of their slots.
    [[nodiscard]] virtual bool in_slot_order() const = 0;
    /// Whether some vertex has several slots, because its id is spelled both `7` and `007`. The
    /// last edges that were taken join those slots and are not the file's. A forest over the slots
    /// may then hold loops and cycles of vertices.
    [[nodiscard]] virtual bool have_aliases() const = 0;
    /// `no_vertex` for a gap. Takes constant time.
    [[nodiscard]] virtual Vertex vertex_in(Vertex slot) const = 0;

    /// Whether the ids are names rather than integers.
    [[nodiscard]] virtual bool are_named() const = 0;
    /// Adds the id that the file has for `vertex` to `text`.
    virtual void append_id(Vertex vertex, std::string& text) const = 0;
};

struct Contents {
    std::string format;
    std::uint64_t edges = 0;  ///< as listed, with repeats and loops
    std::unique_ptr<const Vertices> vertices;
};

/// Throws InputError with the file, the line or offset, and the cause; and what `take` throws.
Contents read_graph(io::Source& source, const ReadOptions& options, const TakeEdges& take);

}  // namespace whorl::graphs
