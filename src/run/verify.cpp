#include "run/verify.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "components/search.h"
#include "whorl/error.h"

namespace whorl::runner {
namespace {

[[noreturn]] void report_mismatch(std::string_view what) {
    throw Error("verify_failed", fmt::format("--verify: {}; this is a fault in Whorl", what));
}

/// Roots each tree by plucking its leaves. A root gets `no_vertex`.
std::vector<Vertex> parents_in(std::span<const Edge> forest, std::size_t vertices) {
    std::vector<Vertex> degrees(vertices);
    std::vector<Vertex> neighbours(vertices);  // joined by xor, so a leaf has its one neighbour
    for (const auto& [from, to] : forest) {
        ++degrees[from];
        ++degrees[to];
        neighbours[from] ^= to;
        neighbours[to] ^= from;
    }
    std::vector<Vertex> parents(vertices, no_vertex);
    for (Vertex start = 0; start < vertices; ++start) {
        for (Vertex leaf = start; degrees[leaf] == 1; leaf = parents[leaf]) {
            const Vertex parent = parents[leaf] = neighbours[leaf];
            degrees[leaf] = 0;
            --degrees[parent];
            neighbours[parent] ^= leaf;
        }
    }
    return parents;
}

}  // namespace

void verify_labels(std::span<const std::uint32_t> labels, std::span<const std::uint32_t> searched,
                   std::string_view member) {
    if (labels.size() != searched.size()) {
        report_mismatch(fmt::format("there are {} labels, not {}", labels.size(), searched.size()));
    }
    const auto [ours, theirs] = std::ranges::mismatch(labels, searched);
    if (ours == labels.end()) return;
    report_mismatch(fmt::format("{} {} has the label {}, but a plain search gives {}", member,
                                ours - labels.begin(), *ours, *theirs));
}

void verify_forest(std::span<const Edge> forest, std::span<const Edge> edges,
                   std::span<const Vertex> labels) {
    std::size_t needed = 0;
    for (Vertex vertex = 0; vertex < labels.size(); ++vertex) {
        if (labels[vertex] != vertex) ++needed;
    }
    if (forest.size() != needed) {
        report_mismatch(fmt::format("the forest has {} edges, not {}", forest.size(), needed));
    }
    if (!std::ranges::equal(components::search_graph(labels.size(), forest), labels)) {
        report_mismatch("the forest's trees are not the components");
    }
    std::vector<Vertex> unseen = parents_in(forest, labels.size());
    for (const auto& [from, to] : edges) {
        if (unseen[from] == to) unseen[from] = no_vertex;
        if (unseen[to] == from) unseen[to] = no_vertex;
    }
    const auto stray = std::ranges::find_if(unseen, [](Vertex to) { return to != no_vertex; });
    if (stray == unseen.end()) return;
    report_mismatch(fmt::format("the forest joins vertices {} and {}, but the graph does not",
                                stray - unseen.begin(), *stray));
}

StreamVerifier::StreamVerifier(std::size_t vertices)
    : list_of_(vertices), lengths_(vertices, 1), lists_(vertices) {
    std::iota(list_of_.begin(), list_of_.end(), Vertex{0});
    next_ = list_of_;
}

void StreamVerifier::insert(Edge edge) {
    Vertex longer = list_of_[edge.from];
    Vertex shorter = list_of_[edge.to];
    if (longer == shorter) return;
    if (lengths_[longer] < lengths_[shorter]) std::swap(longer, shorter);
    for (Vertex member = shorter; list_of_[member] == shorter; member = next_[member]) {
        list_of_[member] = longer;
    }
    std::swap(next_[longer], next_[shorter]);
    lengths_[longer] += lengths_[shorter];
    --lists_;
}

void StreamVerifier::follow(const components::Batches& batches,
                            const components::Answers& answers) {
    std::size_t inserted = 0;
    std::size_t asked = 0;
    for (std::size_t batch = 0; batch < batches.ends.size(); ++batch) {
        while (inserted < batches.ends[batch].insertions) insert(batches.insertions[inserted++]);
        if (answers.components[batch] != lists_) {
            report_mismatch(fmt::format("a batch leaves {} components, not {}", lists_,
                                        answers.components[batch]));
        }
        for (; asked < batches.ends[batch].queries; ++asked) {
            const auto [from, to] = batches.queries[asked];
            if ((list_of_[from] == list_of_[to]) == (answers.connected[asked] != 0)) continue;
            report_mismatch(fmt::format("the answer to '? {} {}' is wrong", from, to));
        }
    }
}

void StreamVerifier::verify_end(std::span<const Vertex> labels) const {
    std::vector<Vertex> smallest(list_of_.size(), no_vertex);
    std::vector<Vertex> expected(list_of_.size());
    for (Vertex vertex = 0; vertex < expected.size(); ++vertex) {
        Vertex& label = smallest[list_of_[vertex]];
        expected[vertex] = label = std::min(label, vertex);
    }
    verify_labels(labels, expected, "vertex");
}

}  // namespace whorl::runner
