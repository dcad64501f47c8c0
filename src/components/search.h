#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "whorl/graph.h"

namespace whorl::components {

/// Canonical labels by a plain breadth-first search, which shares no code with the kernels.
std::vector<Vertex> search_graph(std::size_t vertices, std::span<const Edge> edges);

}  // namespace whorl::components
