#include "components/graph_file.h"

#include <algorithm>
#include <mutex>
#include <tuple>
#include <utility>

#include "components/graph_labeller.h"
#include "components/in_parallel.h"
#include "components/linker.h"
#include "core/stopwatch.h"
#include "device/cpu/team.h"

namespace whorl::components {
namespace {

/// From the root of each slot to the label of each vertex.
std::vector<Vertex> labels_of_slots(std::span<const Vertex> roots, const graphs::Vertices& vertices,
                                    int threads) {
    std::vector<Vertex> labels(vertices.count());
    const auto for_each_vertex = [&](int team, const auto& work) {
        in_parallel(roots.size(), team, [&](std::size_t slot) {
            const Vertex vertex = vertices.vertex_in(static_cast<Vertex>(slot));
            if (vertex != no_vertex) work(vertex, vertices.vertex_in(roots[slot]));
        });
    };
    for_each_vertex(threads, [&](Vertex vertex, Vertex root) { labels[vertex] = root; });
    if (vertices.in_slot_order()) return labels;

    // In rising order the first vertex of a component finds its root's entry untouched, and leaves
    // its own number there for the others.
    for (Vertex vertex = 0; vertex < labels.size(); ++vertex) {
        Vertex& of_root = labels[labels[vertex]];
        of_root = std::min(of_root, vertex);
        labels[vertex] = of_root;
    }
    return labels;
}

void number_ends(std::span<Edge> edges, const graphs::Vertices& vertices, int threads) {
    in_parallel(edges.size(), threads, [&](std::size_t k) {
        edges[k] = {vertices.vertex_in(edges[k].from), vertices.vertex_in(edges[k].to)};
    });
}

/// From a forest over slots to one over vertices.
std::vector<Edge> numbered_forest(device::Device& device, std::vector<Edge> forest,
                                  const graphs::Vertices& vertices, int threads) {
    number_ends(forest, vertices, threads);
    if (!vertices.have_aliases()) return forest;
    const std::unique_ptr<Linker> linker = make_linker(device, true);
    linker->take(forest, vertices.count());
    return linker->finish(vertices.count()).spanning;
}

/// With the seconds on the device.
template <class Graph>
std::pair<std::vector<Vertex>, double> timed_labels(device::Device& device, std::size_t vertices,
                                                    const Graph& graph,
                                                    const Algorithm& algorithm) {
    GraphLabeller labeller(device, vertices, algorithm);
    const double seconds = device.time([&] { labeller.label(graph); });
    return {labeller.labels().read(0, vertices), seconds};
}

std::pair<std::vector<Vertex>, double> label_held_edges(device::Device& device,
                                                        std::size_t vertices,
                                                        std::span<const Edge> edges,
                                                        const Algorithm& algorithm, int threads) {
    if (algorithm.layout == Algorithm::Layout::edges) {
        return timed_labels(device, vertices, EdgeList(device, edges), algorithm);
    }
    return timed_labels(device, vertices, adjacency_of(device, vertices, edges, threads),
                        algorithm);
}

}  // namespace

LabelledGraph label_graph_file(device::Device& device, io::Source& source,
                               const graphs::ReadOptions& options, const GraphRequest& request) {
    std::unique_ptr<Linker> linker;
    if (!request.algorithm || request.forest) linker = make_linker(device, request.forest);
    const Stopwatch stopwatch;
    LabelledGraph graph;
    std::mutex keeping;
    graph.contents =
        graphs::read_graph(source, options, [&](std::span<const Edge> edges, std::size_t slots) {
            if (linker) linker->take(edges, slots);
            if (!request.algorithm && !request.keep_edges) return;
            const std::scoped_lock lock(keeping);
            graph.edges.insert(graph.edges.end(), edges.begin(), edges.end());
        });
    const graphs::Vertices& vertices = *graph.contents.vertices;
    // Any more are those that join aliases.
    if (graph.edges.size() > graph.contents.edges) graph.edges.resize(graph.contents.edges);
    number_ends(graph.edges, vertices, options.threads);

    if (linker) {
        Linker::Linked linked = linker->finish(vertices.slots());
        graph.labels = labels_of_slots(linked.roots, vertices, options.threads);
        graph.forest =
            numbered_forest(device, std::move(linked.spanning), vertices, options.threads);
        graph.seconds = stopwatch.seconds();
    }
    if (request.algorithm) {
        std::tie(graph.labels, graph.seconds) = label_held_edges(
            device, vertices.count(), graph.edges, *request.algorithm, options.threads);
        if (!request.keep_edges) graph.edges = std::vector<Edge>();
    }
    graph.algorithm = name_of(request.algorithm.value_or(Algorithm{}));
    return graph;
}

std::vector<Vertex> label_edges(device::Device& device, std::size_t vertices,
                                std::span<const Edge> edges,
                                const std::optional<Algorithm>& algorithm) {
    const Algorithm usual = choose_algorithm(Algorithm::Layout::edges, vertices, edges.size());
    const bool is_cpu = device.properties().backend == device::Backend::cpu;
    const int threads = is_cpu ? device.properties().units : device::cpu::default_threads();
    return label_held_edges(device, vertices, edges, algorithm.value_or(usual), threads).first;
}

}  // namespace whorl::components
