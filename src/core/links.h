#pragma once

#include <cstdint>
#include <vector>

namespace whorl {

/// How busy each channel of a network has been.
struct LinkLoads {
    struct Link {
        int subnet = 0;
        int router = 0;
        int port = 0;
        int target = 0;  ///< a router or a node
        bool leads_to_node = false;
        bool is_dead = false;
        double load = 0;  ///< flits per cycle
    };

    /// Of a mesh or a torus, else empty. Its port 2d faces up dimension d, and 2d + 1 down.
    std::vector<int> radices;
    std::int64_t cycles = 0;  ///< over which the loads were counted
    std::vector<Link> links;
};

}  // namespace whorl
