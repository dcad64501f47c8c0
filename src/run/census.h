// Counts components by their sizes, and drops those that are not wanted.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "whorl/graph.h"

namespace whorl::runner {

/// How many components have each size.
using SizeHistogram = std::map<std::uint64_t, std::uint64_t>;

struct Selection {
    std::uint64_t min_size = 0;
    std::uint64_t keep_largest = UINT64_MAX;  ///< of equal sizes, the smaller labels are kept
};

struct Headcount {
    std::uint64_t components = 0;
    std::uint64_t members = 0;
};

struct Census {
    SizeHistogram histogram;  ///< of those kept
    Headcount kept;
    Headcount dropped;
    Vertex largest_label = no_vertex;  ///< the first of its size; not set for a mask

    [[nodiscard]] std::uint64_t largest() const {
        return histogram.empty() ? 0 : histogram.rbegin()->first;
    }
};

/// Each label is the smallest vertex of its component; a dropped one's becomes `no_vertex`. Takes
/// no memory by the vertex.
Census census_of_vertices(std::span<Vertex> labels, const Selection& selection, int threads);

/// `sizes` are of label 1 and on. Those kept close ranks, and a dropped cell becomes 0. `labels`
/// may be empty.
Census census_of_cells(std::span<std::uint32_t> labels, std::vector<std::uint64_t>& sizes,
                       const Selection& selection, int threads);

}  // namespace whorl::runner
