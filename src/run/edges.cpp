#include "run/edges.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string_view>

#include "components/graph_file.h"
#include "device/choice.h"
#include "graphs/vertices.h"
#include "run/memory.h"
#include "whorl/label.h"

namespace whorl {
namespace {

std::size_t checked_vertex_count(std::size_t vertices) {
    if (vertices <= graphs::most_vertices) return vertices;
    throw InputError(fmt::format("{} vertices are too many; there may be up to {}", vertices,
                                 graphs::most_vertices));
}

void check_ends(std::span<const Edge> pairs, std::size_t vertices, std::string_view what) {
    const auto outside = std::ranges::find_if(
        pairs, [vertices](Edge pair) { return std::max(pair.from, pair.to) >= vertices; });
    if (outside == pairs.end()) return;
    throw InputError(fmt::format("{} {} has the vertices {} and {}; both must be below {}", what,
                                 outside - pairs.begin(), outside->from, outside->to, vertices));
}

}  // namespace

std::unique_ptr<device::Device> runner::open_for_edges(const std::string& name, int threads) {
    return device::open({.name = name, .threads = threads, .core_seconds = 0});
}

std::optional<components::Algorithm> runner::algorithm_named(const std::string& name) {
    if (name.empty()) return std::nullopt;
    return components::parse_algorithm(name);
}

std::vector<BatchAnswers> runner::by_batch(const components::Answers& answers,
                                           std::span<const components::Batches::End> ends) {
    std::vector<BatchAnswers> batches(ends.size());
    const std::uint8_t* const connected = answers.connected.data();
    for (std::size_t k = 0; k < ends.size(); ++k) {
        batches[k].components = answers.components[k];
        batches[k].connected.assign(connected + (k == 0 ? 0 : ends[k - 1].queries),
                                    connected + ends[k].queries);
    }
    return batches;
}

std::vector<Vertex> label_edges(std::size_t vertices, std::span<const Edge> edges,
                                const GraphOptions& options) try {
    check_ends(edges, checked_vertex_count(vertices), "edge");
    const auto algorithm = runner::algorithm_named(options.algorithm);
    const auto device = runner::open_for_edges(options.device, options.threads);
    return components::label_edges(*device, vertices, edges, algorithm);
} catch (const std::bad_alloc&) {
    throw runner::out_of_memory();
}

struct IncrementalComponents::State {
    State(std::size_t count, const GraphOptions& options)
        : vertices(checked_vertex_count(count)),
          device(runner::open_for_edges(options.device, options.threads)),
          graph(*device, vertices,
                runner::algorithm_named(options.algorithm).value_or(components::Algorithm{})) {}

    std::vector<BatchAnswers> process(const components::Batches& batches) {
        check_ends(batches.insertions, vertices, "insertion");
        check_ends(batches.queries, vertices, "query");
        return runner::by_batch(graph.process(batches), batches.ends);
    }

    std::size_t vertices;
    std::unique_ptr<device::Device> device;
    components::Incremental graph;
};

IncrementalComponents::IncrementalComponents(std::size_t vertices, const GraphOptions& options) try
    : state_(std::make_unique<State>(vertices, options)) {
} catch (const std::bad_alloc&) {
    throw runner::out_of_memory();
}

IncrementalComponents::IncrementalComponents(IncrementalComponents&& other) noexcept = default;
IncrementalComponents& IncrementalComponents::operator=(IncrementalComponents&& other) noexcept =
    default;
IncrementalComponents::~IncrementalComponents() = default;

BatchAnswers IncrementalComponents::add(std::span<const Edge> insertions,
                                        std::span<const Edge> queries) {
    const std::array ends{components::Batches::End{insertions.size(), queries.size()}};
    return std::move(state_->process({insertions, queries, ends}).front());
}

std::vector<BatchAnswers> IncrementalComponents::add_batches(std::span<const EdgeBatch> batches) {
    std::vector<Edge> insertions;
    std::vector<Edge> queries;
    std::vector<components::Batches::End> ends;
    for (const EdgeBatch& batch : batches) {
        insertions.insert(insertions.end(), batch.insertions.begin(), batch.insertions.end());
        queries.insert(queries.end(), batch.queries.begin(), batch.queries.end());
        ends.push_back({insertions.size(), queries.size()});
    }
    return state_->process({insertions, queries, ends});
}

std::size_t IncrementalComponents::components() const { return state_->graph.components(); }

std::vector<Vertex> IncrementalComponents::labels() { return state_->graph.labels(); }

}  // namespace whorl
