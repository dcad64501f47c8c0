#pragma once

#include <cstdint>
#include <string>

namespace whorl {

/// Vertices count from 0.
using Vertex = std::uint32_t;

/// No vertex has this number.
inline constexpr Vertex no_vertex = UINT32_MAX;

/// Its direction never matters.
struct Edge {
    Vertex from = 0;
    Vertex to = 0;

    bool operator==(const Edge&) const = default;
};

/// Where and how edges in memory are labelled. Members will be added, so set them by name.
struct GraphOptions {
    std::string device = "auto";  ///< `auto` is the CPU, which is done before a GPU has started
    int threads = 0;              ///< 0 for all the cores that the process may use
    std::string algorithm;        ///< as `--algorithm` names it; if empty, the default
};

}  // namespace whorl
