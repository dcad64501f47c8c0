// Graphs on a device.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include "device/buffer.h"
#include "whorl/graph.h"

namespace whorl::components {

struct EdgeList {
    EdgeList(device::Device& device, std::span<const Edge> edges);
    explicit EdgeList(device::Buffer<Vertex> all_ends) : ends(std::move(all_ends)) {}

    [[nodiscard]] std::size_t size() const { return ends.size() / 2; }

    device::Buffer<Vertex> ends;  ///< two for each edge
};

/// Compressed sparse rows.
struct Adjacency {
    device::Buffer<std::uint64_t> offsets;  ///< one for each vertex, and the number of arcs
    device::Buffer<Vertex> neighbours;
    bool symmetric = false;  ///< whether every arc has its reverse: only then is any skipped

    [[nodiscard]] std::size_t vertices() const { return offsets.size() - 1; }
};

/// Symmetric, sorted, and without repeats or loops. It is built on the host's threads.
Adjacency adjacency_of(device::Device& device, std::size_t vertices, std::span<const Edge> edges,
                       int threads);

}  // namespace whorl::components
