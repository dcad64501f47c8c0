// Writes a small graph in each format, from the formats' descriptions.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "whorl/graph.h"

namespace whorl::graphs {

/// Each edge is in the lists of both its ends.
struct Lists {
    std::vector<std::vector<Vertex>> neighbours;
    std::vector<Edge> arcs;  ///< in the order of the lists
};

inline Lists random_lists(std::mt19937& random, Vertex vertices, int edges) {
    Lists lists{std::vector<std::vector<Vertex>>(vertices), {}};
    for (int k = 0; k < edges; ++k) {
        const auto from = static_cast<Vertex>(random() % vertices);
        const auto to = static_cast<Vertex>((from + 1 + random() % (vertices - 1)) % vertices);
        lists.neighbours[from].push_back(to);
        lists.neighbours[to].push_back(from);
    }
    for (Vertex from = 0; from < vertices; ++from) {
        for (const Vertex to : lists.neighbours[from]) lists.arcs.push_back({from, to});
    }
    return lists;
}

inline std::string rows(const Lists& lists, std::string_view pattern) {
    std::string text;
    for (const Edge arc : lists.arcs) {
        text += fmt::format(fmt::runtime(pattern), arc.from + 1, arc.to + 1);
    }
    return text;
}

inline std::vector<std::size_t> offsets_of(const Lists& lists) {
    std::vector<std::size_t> offsets{0};
    for (const auto& list : lists.neighbours) offsets.push_back(offsets.back() + list.size());
    return offsets;
}

inline std::string matrix_market(const Lists& lists) {
    return fmt::format("%%MatrixMarket matrix coordinate real general\n% note\n{0} {0} {1}\n{2}",
                       lists.neighbours.size(), lists.arcs.size(), rows(lists, "{} {} .5\n"));
}

inline std::string dimacs(const Lists& lists) {
    return fmt::format("c note\np sp {} {}\n{}", lists.neighbours.size(), lists.arcs.size(),
                       rows(lists, "a {} {} 7\n"));
}

template <bool weighted>
std::string metis(const Lists& lists) {
    std::string text = fmt::format("{} {}{}\n% note\n", lists.neighbours.size(),
                                   lists.arcs.size() / 2, weighted ? " 111 2" : "");
    for (const auto& list : lists.neighbours) {
        if (weighted) text += "4 5 6 ";
        for (const Vertex to : list) text += fmt::format("{} {}", to + 1, weighted ? "9 " : "");
        text += '\n';
    }
    return text;
}

template <bool weighted>
std::string adjacency(const Lists& lists) {
    std::vector<std::size_t> offsets = offsets_of(lists);
    offsets.pop_back();
    std::string text = fmt::format("{}AdjacencyGraph\n{}\n{}\n{}\n", weighted ? "Weighted" : "",
                                   offsets.size(), lists.arcs.size(), fmt::join(offsets, "\n"));
    for (const Edge arc : lists.arcs) text += fmt::format("{}\n", arc.to);
    for (std::size_t k = 0; weighted && k < lists.arcs.size(); ++k) text += "3\n";
    return text;
}

template <typename Number>
std::string bytes_of(std::size_t value) {
    const auto number = static_cast<Number>(value);
    return {reinterpret_cast<const char*>(&number), sizeof number};
}

template <typename Offset>
std::string binary_arrays(const Lists& lists, const std::string& after_target) {
    std::string bytes;
    for (const std::size_t offset : offsets_of(lists)) bytes += bytes_of<Offset>(offset);
    for (const Edge arc : lists.arcs) bytes += bytes_of<std::int32_t>(arc.to) + after_target;
    return bytes;
}

template <bool directed, bool weighted>
std::string gap(const Lists& lists) {
    const std::string arrays =
        binary_arrays<std::int64_t>(lists, weighted ? bytes_of<std::int32_t>(1'000'000) : "");
    return bytes_of<char>(directed ? 1 : 0) + bytes_of<std::int64_t>(lists.arcs.size()) +
           bytes_of<std::int64_t>(lists.neighbours.size()) + arrays + (directed ? arrays : "");
}

template <bool weighted>
std::string ecl(const Lists& lists) {
    return bytes_of<std::int32_t>(lists.neighbours.size()) +
           bytes_of<std::int32_t>(lists.arcs.size()) + binary_arrays<std::int32_t>(lists, "") +
           std::string(weighted ? 4 * lists.arcs.size() : 0, '\7');
}

}  // namespace whorl::graphs
