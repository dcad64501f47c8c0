// The generated graphs and masks on which labelling is timed. docs/performance.md describes them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "whorl/graph.h"

namespace whorl::bench {

struct Graph {
    std::size_t vertices = 0;
    std::vector<Edge> edges;  ///< with repeats and loops
};

/// A family and its size, as in kron24.
struct InputName {
    /// Throws InputError.
    explicit InputName(std::string_view text);
    [[nodiscard]] bool is_mask() const { return family == "noise" || family == "blocks"; }
    /// Of a mask.
    [[nodiscard]] std::vector<std::int64_t> shape() const {
        const auto side = static_cast<std::int64_t>(size);
        return {side, side, side};
    }

    std::string_view family;
    std::size_t size = 0;
};

Graph make_graph(const InputName& name);
/// A cube, in C order.
std::vector<std::uint8_t> make_mask(const InputName& name);

std::uint64_t checksum(std::span<const Vertex> labels);

}  // namespace whorl::bench
