#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>

#include "components/algorithm.h"
#include "components/forest.h"
#include "components/sieve.h"

namespace whorl::components {

/// The default for a graph of these sizes. `edges` counts each edge once.
Algorithm choose_algorithm(Algorithm::Layout layout, std::size_t vertices, std::uint64_t edges);

/// Labels graphs that are on a device, as often as asked. It does not wait for the last pass.
class GraphLabeller {
public:
    GraphLabeller(device::Device& device, std::size_t vertices, const Algorithm& algorithm);

    void label(const EdgeList& edges);
    void label(const Adjacency& graph);
    /// Each vertex's is the smallest vertex of its component.
    [[nodiscard]] device::Buffer<Vertex>& labels() { return forest_.parents(); }

private:
    /// Gives the number of edges, from the first on, that need not be seen again.
    std::uint64_t sample(const EdgeList& edges);
    std::uint64_t link_until_giant(const EdgeList& edges);
    void sample(const Adjacency& graph);
    /// Breadth first from the giant's vertex. `sweep` is told whether the front has become wide.
    void search(const std::function<void(std::uint32_t level, bool wide)>& sweep);
    [[nodiscard]] bool has_trees() const;

    Algorithm algorithm_;
    Forest forest_;
    std::optional<Sieve> sieve_;
};

/// Sweeps by a finish that works in rounds until nothing changes. With `has_trees` it keeps what
/// the forest, which must be flat, has joined already.
void converge(Forest& forest, JoinRule rule, bool has_trees,
              const std::function<void(const JoinRule&)>& sweep);

}  // namespace whorl::components
