#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "network/model.h"

namespace whorl::network {

/// What can still be reached once all of a model's faults have struck.
struct Reach {
    explicit Reach(const Model& model);

    std::vector<Socket> dead_channels;
    std::vector<int> dead_routers;
    std::vector<int> cut_off_nodes;  ///< from the component that has the most

    /// Of the pairs of connected nodes, all or a sample, for which the routing function was
    /// followed.
    std::int64_t pairs_tried = 0;
    std::int64_t pairs_failed = 0;
    bool is_sample = false;
    bool lacks_one_way_paths = false;
    std::pair<int, int> first_failure;

    [[nodiscard]] bool is_whole() const {
        return cut_off_nodes.empty() && !lacks_one_way_paths && pairs_failed == 0;
    }
    /// Lines without their ends.
    [[nodiscard]] std::vector<std::string> describe(const Model& model) const;
};

}  // namespace whorl::network
