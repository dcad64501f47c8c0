#include "components/search.h"

#include <numeric>

namespace whorl::components {

std::vector<Vertex> search_graph(std::size_t vertices, std::span<const Edge> edges) {
    std::vector<std::size_t> first(vertices + 1);
    for (const auto& [from, to] : edges) {
        ++first[from];
        ++first[to];
    }
    std::partial_sum(first.begin(), first.end(), first.begin());
    std::vector<Vertex> neighbours(2 * edges.size());
    for (const auto& [from, to] : edges) {
        neighbours[--first[from]] = to;
        neighbours[--first[to]] = from;
    }

    std::vector<Vertex> labels(vertices, no_vertex);
    std::vector<Vertex> queue;
    for (Vertex start = 0; start < vertices; ++start) {
        if (labels[start] != no_vertex) continue;
        labels[start] = start;
        queue.assign(1, start);
        for (std::size_t next = 0; next < queue.size(); ++next) {
            const Vertex vertex = queue[next];
            for (std::size_t arc = first[vertex]; arc < first[vertex + 1]; ++arc) {
                if (labels[neighbours[arc]] != no_vertex) continue;
                labels[neighbours[arc]] = start;
                queue.push_back(neighbours[arc]);
            }
        }
    }
    return labels;
}

}  // namespace whorl::components
