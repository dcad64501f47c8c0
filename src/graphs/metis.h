#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>

namespace whorl::graphs {

/// What a METIS line holds beside the neighbours.
struct MetisShape {
    std::size_t leading = 0;  ///< the vertex's size and weights
    bool has_edge_weights = false;
};

/// From the words of `n m [fmt [ncon]]`, if they are that.
std::optional<MetisShape> metis_shape(std::span<const std::string_view> header);

}  // namespace whorl::graphs
