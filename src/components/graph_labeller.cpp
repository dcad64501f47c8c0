#include "components/graph_labeller.h"

#include <algorithm>

namespace whorl::components {
namespace {

using Sampling = Algorithm::Sampling;

constexpr int sampled_arcs = 2;  // the k of k-out
constexpr double giant_share = 0.3;
constexpr int seed_arcs = 8;
constexpr double seed_share = 0.02;
constexpr JoinRule hooking{JOIN_ENDS, FIND_HALVE, 0};

/// A sample is linked by union-find, whatever the finish.
JoinRule sampling_rule(const Algorithm& algorithm) {
    return algorithm.works_in_rounds() ? Algorithm{}.rule() : algorithm.rule();
}

}  // namespace

Algorithm choose_algorithm(Algorithm::Layout layout, std::size_t vertices, std::uint64_t edges) {
    // Of a sparse graph most edges join two trees, so there is little to skip.
    if (edges < sparse_edges * vertices) return {.layout = layout};
    return {.layout = layout, .sampling = Sampling::prefix};
}

void converge(Forest& forest, JoinRule rule, bool has_trees,
              const std::function<void(const JoinRule&)>& sweep) {
    // A label that one vertex of a tree took would not reach the others.
    if (has_trees && rule.join == JOIN_LABELS) {
        forest.contract();
        rule.join = JOIN_STAND_INS;
    }
    do {
        sweep(rule);
        forest.flatten();
    } while (forest.take_changes() != 0);
}

GraphLabeller::GraphLabeller(device::Device& device, std::size_t vertices,
                             const Algorithm& algorithm)
    : algorithm_(algorithm), forest_(device, vertices) {
    if (algorithm.layout == Algorithm::Layout::edges && algorithm.sampling != Sampling::none &&
        !algorithm.works_in_rounds() && vertices > 0) {
        sieve_.emplace(device, vertices);
    }
}

void GraphLabeller::label(const EdgeList& edges) {
    forest_.reset();
    const std::uint64_t first = sample(edges);
    const auto sweep = [&](const JoinRule& rule) {
        forest_.join(edges, first, edges.size(), rule);
    };
    if (algorithm_.works_in_rounds()) {
        if (has_trees()) forest_.flatten();
        converge(forest_, algorithm_.rule(), has_trees(), sweep);
        return;
    }
    if (sieve_ && first < edges.size()) {
        sieve_->link(forest_, edges, first, algorithm_.rule());
    } else {
        sweep(algorithm_.rule());
    }
    forest_.flatten();
}

void GraphLabeller::label(const Adjacency& graph) {
    forest_.reset();
    sample(graph);
    if (algorithm_.works_in_rounds()) {
        if (has_trees()) forest_.flatten();
        // Soon one label has taken most vertices, and the later rounds skip them.
        converge(forest_, algorithm_.rule(), has_trees(), [&](const JoinRule& rule) {
            forest_.elect(graph.neighbours, giant_share);
            forest_.join(graph, rule);
        });
        return;
    }
    forest_.join(graph, algorithm_.rule());
    forest_.flatten();
}

std::uint64_t GraphLabeller::sample(const EdgeList& edges) {
    const std::uint64_t prefix = std::min(sampled_arcs * forest_.vertices(), edges.size());
    switch (algorithm_.sampling) {
        case Sampling::none: return 0;
        case Sampling::prefix:
        case Sampling::k_out: return link_until_giant(edges);
        case Sampling::hook:
            forest_.join(edges, 0, prefix, hooking);
            forest_.flatten();
            break;
        case Sampling::breadth_first:
            forest_.elect(edges.ends);
            search([&](std::uint32_t level, bool) {
                forest_.join(edges, 0, prefix, {JOIN_PUSH, FIND_HALVE, level});
            });
            break;
    }
    forest_.elect(edges.ends);
    return 0;
}

/// A graph with hubs has a giant almost at once, and a random one from 0.6 edges for each vertex.
std::uint64_t GraphLabeller::link_until_giant(const EdgeList& edges) {
    const std::uint64_t vertices = forest_.vertices();
    std::uint64_t linked = 0;
    for (std::uint64_t goal = vertices / 32 + 1; linked < edges.size();
         goal = std::max(2 * goal, 3 * vertices / 4)) {
        const std::uint64_t last = std::min(goal, edges.size());
        forest_.join(edges, linked, last, sampling_rule(algorithm_));
        linked = last;
        forest_.elect(edges.ends, giant_share);
        if (forest_.has_giant() || (algorithm_.works_in_rounds() && 2 * linked > vertices)) break;
    }
    return linked;
}

void GraphLabeller::sample(const Adjacency& graph) {
    const std::size_t vertices = forest_.vertices();
    switch (algorithm_.sampling) {
        case Sampling::none: return;
        case Sampling::prefix:
            // The finish goes through the vertices in order, so a small tree among the first grows
            // as fast as it goes.
            forest_.sample(graph, vertices / 64, seed_arcs, sampling_rule(algorithm_));
            forest_.elect(graph.neighbours, seed_share);
            if (forest_.has_giant()) return;
            [[fallthrough]];
        case Sampling::k_out:
            forest_.sample(graph, vertices, sampled_arcs, sampling_rule(algorithm_));
            break;
        case Sampling::hook:
            forest_.sample(graph, vertices, 1, hooking);
            forest_.flatten();
            break;
        case Sampling::breadth_first:
            forest_.elect(graph.neighbours);
            search([&](std::uint32_t level, bool wide) {
                forest_.join(graph, {wide ? JOIN_PULL : JOIN_PUSH, FIND_HALVE, level});
            });
            break;
    }
    forest_.elect(graph.neighbours);
}

void GraphLabeller::search(const std::function<void(std::uint32_t, bool)>& sweep) {
    // Each level looks at every vertex, and a graph that needs more has no giant to find cheaply.
    constexpr std::uint32_t most_levels = 16;
    forest_.begin_search();
    std::size_t front = 1;
    for (std::uint32_t level = 1; level <= most_levels && front > 0; ++level) {
        sweep(level, front > forest_.vertices() / 64);
        front = forest_.take_changes();
    }
    forest_.end_search();
}

bool GraphLabeller::has_trees() const { return algorithm_.sampling != Sampling::none; }

}  // namespace whorl::components
