// Seeded graphs of the shapes that trouble one algorithm or another.
#pragma once

#include <algorithm>
#include <numeric>
#include <random>
#include <string>
#include <vector>

#include "whorl/graph.h"

namespace whorl::test {

struct ShapedGraph {
    std::string shape;
    Vertex vertices = 0;
    std::vector<Edge> edges;
};

class GraphMaker {
public:
    explicit GraphMaker(unsigned seed) : random_(seed) {}

    Vertex below(Vertex bound) { return static_cast<Vertex>(random_() % bound); }

    /// With loops and repeats. The ends are one of `parts` apart, so there are as many giants.
    ShapedGraph uniform(Vertex vertices, std::size_t edges, Vertex parts = 1) {
        ShapedGraph graph{"uniform", vertices, std::vector<Edge>(edges)};
        for (Edge& edge : graph.edges) {
            const Vertex part = below(parts);
            edge = {below(vertices / parts) * parts + part, below(vertices / parts) * parts + part};
        }
        return graph;
    }

    /// Few vertices have most of the edges, and many have none.
    ShapedGraph skewed(Vertex vertices, std::size_t edges) {
        ShapedGraph graph{"skewed", vertices, std::vector<Edge>(edges)};
        const auto end = [&] { return below(below(below(vertices) + 1) + 1); };
        for (Edge& edge : graph.edges) edge = {end(), end()};
        return shuffled(graph);
    }

    /// Cut at about one edge in `pieces_of`.
    ShapedGraph path(Vertex vertices, Vertex pieces_of) {
        ShapedGraph graph{"path", vertices, {}};
        for (Vertex vertex = 1; vertex < vertices; ++vertex) {
            if (below(pieces_of) != 0) graph.edges.push_back({vertex - 1, vertex});
        }
        return graph;
    }

    /// Two stars, around the last vertices, with leaves in turn.
    static ShapedGraph stars(Vertex vertices) {
        ShapedGraph graph{"stars", vertices, {}};
        for (Vertex leaf = 0; leaf + 2 < vertices; ++leaf) {
            graph.edges.push_back({vertices - 1 - leaf % 2, leaf});
        }
        return graph;
    }

    /// In its numbering and in the order of its edges.
    ShapedGraph shuffled(ShapedGraph graph) {
        std::vector<Vertex> number(graph.vertices);
        std::iota(number.begin(), number.end(), 0);
        std::ranges::shuffle(number, random_);
        std::ranges::shuffle(graph.edges, random_);
        for (Edge& edge : graph.edges) edge = {number[edge.from], number[edge.to]};
        graph.shape = "shuffled " + graph.shape;
        return graph;
    }

    /// All of about this size, which must be 3 or more.
    std::vector<ShapedGraph> every_shape(Vertex size) {
        const auto about = [&] { return size + below(size); };
        return {uniform(about(), size / 2),
                uniform(about(), 8 * std::size_t{size}),
                uniform(about(), 8 * std::size_t{size}, 3),
                skewed(about(), 6 * std::size_t{size}),
                path(about(), size),
                shuffled(path(about(), 100)),
                stars(about())};
    }

private:
    std::mt19937 random_;
};

}  // namespace whorl::test
