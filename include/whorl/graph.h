#pragma once

#include <cstdint>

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

}  // namespace whorl
