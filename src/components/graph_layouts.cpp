#include "components/graph_layouts.h"

#include <algorithm>
#include <atomic>
#include <numeric>
#include <vector>

#include "components/in_parallel.h"
#include "device/capacity.h"

namespace whorl::components {
namespace {

template <class T>
device::Buffer<T> copied_to(device::Device& device, std::span<const T> values) {
    device::require_room(device, {static_cast<double>(values.size_bytes())}, "the graph");
    device::Buffer<T> buffer(device, values.size());
    buffer.write(values);
    return buffer;
}

/// Calls `visit` with both ends of each edge but the loops, in both orders.
template <class Visit>
void for_each_arc(std::span<const Edge> edges, int threads, const Visit& visit) {
    in_parallel(edges.size(), threads, [&](std::size_t index) {
        const auto [from, to] = edges[index];
        if (from == to) return;
        visit(from, to);
        visit(to, from);
    });
}

}  // namespace

EdgeList::EdgeList(device::Device& device, std::span<const Edge> edges)
    : ends(copied_to<Vertex>(device,
                             {reinterpret_cast<const Vertex*>(edges.data()), 2 * edges.size()})) {
    static_assert(sizeof(Edge) == 2 * sizeof(Vertex));
}

Adjacency adjacency_of(device::Device& device, std::size_t vertices, std::span<const Edge> edges,
                       int threads) {
    std::vector<std::uint64_t> first(vertices + 1);
    for_each_arc(edges, threads, [&](Vertex from, Vertex) { ++std::atomic_ref(first[from]); });
    std::partial_sum(first.begin(), first.end(), first.begin());
    std::vector<Vertex> listed(first.back());
    for_each_arc(edges, threads,
                 [&](Vertex from, Vertex to) { listed[--std::atomic_ref(first[from])] = to; });

    std::vector<std::uint64_t> offsets(vertices + 1);
    in_parallel(vertices, threads, [&](std::size_t vertex) {
        const std::span row(listed.data() + first[vertex], listed.data() + first[vertex + 1]);
        std::sort(row.begin(), row.end());
        offsets[vertex + 1] = std::unique(row.begin(), row.end()) - row.begin();
    });
    std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
    for (std::size_t vertex = 0; vertex < vertices; ++vertex) {
        if (offsets[vertex] == first[vertex]) continue;
        std::copy_n(listed.data() + first[vertex], offsets[vertex + 1] - offsets[vertex],
                    listed.data() + offsets[vertex]);
    }
    return {copied_to<std::uint64_t>(device, offsets),
            copied_to<Vertex>(device, std::span(listed).first(offsets.back())), true};
}

}  // namespace whorl::components
