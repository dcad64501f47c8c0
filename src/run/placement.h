// Which part of a run, and of its machine, is this rank's.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "grid/decomposition.h"
#include "run/kinds.h"

namespace whorl::runner {

/// What only the command line can give a run.
struct Launch {
    Ranks* ranks = &Ranks::alone();
    std::string decomposition{};  ///< if empty, the one with the least halo
};

/// None for a rank that has nothing to do. It has then dropped out of the ranks.
std::optional<grid::Partition> find_partition(const Job& job, const Launch& launch,
                                              const Warn& warn);

struct NodeShare {
    int place = 0;    ///< among the working ranks of the node
    int threads = 0;  ///< 0 for all that the process may use
};

/// A core that several ranks may use counts in part for each.
NodeShare share_node(Ranks& ranks);

/// From now on a rank that waits lends its core or its GPU to the others of its node.
void form_crews(Ranks& ranks, const std::shared_ptr<device::Device>& device);

}  // namespace whorl::runner
