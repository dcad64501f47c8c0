#pragma once

#include <cstddef>
#include <cstdint>

#include "components/forest.h"

namespace whorl::components {

/// Links an edge list into a forest that has a giant, and spends little on the giant's edges.
class Sieve {
public:
    Sieve(device::Device& device, std::size_t vertices);

    /// The edges from `first` on, by a rule of union-find.
    void link(Forest& forest, const EdgeList& edges, std::uint64_t first, const JoinRule& rule);

private:
    using Word = std::uint32_t;

    int shift_;  ///< a bit of the summary stands for 2^shift vertices
    device::Buffer<Word> members_;
    device::Buffer<Word> summary_;

    GraphProgram sieve_;
    RangeKernel<std::uint64_t, const Vertex*, Word*, Word*, Word*> gather_{sieve_, "gather_members",
                                                                           1};
    RangeKernel<int, const Word*, Word*, Word*> summarise_{sieve_, "summarise_members", 1};
    RangeKernel<const Vertex*, JoinRule, int, Word, const Word*, const Word*, Word*, Vertex*> sift_{
        sieve_, "sift_edges", 12};
    RangeKernel<const Word*, const Word*, Vertex*> link_members_{sieve_, "link_members", 4};
};

}  // namespace whorl::components
