// The three ways in which slots become vertices.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "graphs/reader.h"

namespace whorl::graphs {

class IdTable;

inline constexpr std::uint64_t most_vertices = no_vertex - 1;
/// More than any file holds, and few enough that their bytes can be counted.
inline constexpr std::uint64_t most_edges = std::uint64_t{1} << 56;

/// Every slot is a vertex, and the file counts them from `first_id`.
std::unique_ptr<const Vertices> numbered_vertices(std::size_t count, Vertex first_id);

/// A slot is its own id, and is a vertex if its bit is set.
std::unique_ptr<const Vertices> marked_vertices(std::vector<std::uint64_t> bits, std::size_t slots);

/// As above up to `dense_end`; the slots from there on belong to the ids that `table` gives up.
/// Unless the ids `are_named`, `take` gets edges that join the spellings of one integer.
std::unique_ptr<const Vertices> sorted_vertices(std::span<const std::uint64_t> bits,
                                                std::size_t dense_end, IdTable& table,
                                                bool are_named, int threads, const TakeEdges& take);

}  // namespace whorl::graphs
