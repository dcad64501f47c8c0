#include "components/sieve.h"

#include <algorithm>
#include <bit>

namespace whorl::components {

Sieve::Sieve(device::Device& device, std::size_t vertices)
    : shift_(std::max(5, static_cast<int>(std::bit_width((vertices - 1) / 32 / SUMMARY_WORDS)))),
      members_(device, (vertices + 31) / 32),
      summary_(device, SUMMARY_WORDS),
      // Large groups, so that the copies of the summary leave most of the first-level cache free.
      sieve_(device, kernels::graph_sieve, 1024) {}

void Sieve::link(Forest& forest, const EdgeList& edges, std::uint64_t first, const JoinRule& rule) {
    const std::size_t vertices = forest.vertices();
    const std::size_t blocks = vertices >> shift_;
    const auto enough_blocks = static_cast<Word>(blocks / 8 + 1);
    forest.flatten();
    gather_(0, members_.size(), vertices, forest.parents(), forest.notes(), members_, summary_);
    while (first < edges.size()) {
        // In a random graph the blocks fill between two and four edges for each vertex.
        const std::uint64_t slice = first < 4 * vertices ? vertices : 4 * first;
        const std::uint64_t last = std::min(first + slice, edges.size());
        summarise_(0, blocks, shift_, members_, summary_, forest.notes());
        sift_(first, last, edges.ends, rule, shift_, enough_blocks, summary_, forest.notes(),
              members_, forest.parents());
        first = last;
    }
    link_members_(0, vertices, members_, forest.notes(), forest.parents());
}

}  // namespace whorl::components
