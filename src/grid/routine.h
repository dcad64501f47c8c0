#pragma once

#include <cstddef>
#include <vector>

#include "grid/decomposition.h"

namespace whorl::grid {

/// What the ranks of a grid solver do in a step, as far as they depend on each other.
struct Routine {
    /// One exchange of the halo.
    struct Round {
        std::size_t point_bytes = 0;
        /// Whether a pass over the block's interior runs meanwhile. Those passes are all the work.
        bool is_overlapped = true;
    };

    HaloRule halo;
    std::vector<Round> rounds;
    int reductions = 1;
    double block_bytes = 0;  ///< of a device's memory, for a block that is the whole grid
};

}  // namespace whorl::grid
