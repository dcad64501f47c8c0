// A reader for each format. Text readers start after the blank lines, the others at the first byte.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <string_view>

#include "graphs/batch.h"
#include "graphs/input.h"
#include "graphs/reader.h"

namespace whorl::graphs {

/// Where all threads' edges go.
struct Sink {
    const TakeEdges& take;
    std::atomic<std::uint64_t> edges = 0;

    void give(std::span<const Edge> some, std::size_t slots) {
        edges += some.size();
        take(some, slots);
    }

    /// For a format that declares its vertices.
    Batch::HandOn among(std::size_t vertices) {
        return [this, vertices](std::span<const Edge> some) { give(some, vertices); };
    }
};

using VerticesRead = std::unique_ptr<const Vertices>;

bool is_adjacency_banner(std::string_view line);

VerticesRead read_table(Input& input, Sink& sink);
VerticesRead read_matrix_market(Input& input, Sink& sink);
VerticesRead read_dimacs(Input& input, Sink& sink);
VerticesRead read_metis(Input& input, Sink& sink);
VerticesRead read_adjacency(Input& input, Sink& sink);
VerticesRead read_ligra(Input& input, Sink& sink);
VerticesRead read_weighted_ligra(Input& input, Sink& sink);
VerticesRead read_sg(Input& input, Sink& sink);
VerticesRead read_wsg(Input& input, Sink& sink);
VerticesRead read_egr(Input& input, Sink& sink);

/// The counts of a text's header, which is on `line`. They refuse what no graph here can have.
std::uint64_t declared_vertices(const Input& input, std::uint64_t line, std::string_view word);
std::uint64_t declared_edges(const Input& input, std::uint64_t line, std::string_view word);

/// Refuses a header of `vertices` if the file is known to have fewer than `bytes` after it.
void require_bytes(const Input& input, std::uint64_t line, std::uint64_t vertices,
                   std::uint64_t bytes);

/// Says why `word` is not one of the `count` ids from `first` on.
[[noreturn]] void refuse_id(const Input& input, std::uint64_t line, std::string_view word,
                            std::uint64_t first, std::uint64_t count);

/// Says that the file has `found` of `what` where the header on `header_line` has `declared`.
[[noreturn]] void refuse_count(const Input& input, std::uint64_t header_line,
                               std::uint64_t last_line, std::string_view what,
                               std::uint64_t declared, std::uint64_t found);

}  // namespace whorl::graphs
