#pragma once

#include "network/wiring.h"

namespace whorl::network {

/// Routers in rows on a chip, each amid a block of nodes. Nodes count along the rows of the chip.
struct FloorPlan {
    int routers_across = 1;
    int block_width = 1;
    int block_height = 1;

    [[nodiscard]] Socket socket_of(int node) const {
        const int column = node % (routers_across * block_width);
        const int row = node / (routers_across * block_width);
        return {row / block_height * routers_across + column / block_width,
                row % block_height * block_width + column % block_width};
    }
};

}  // namespace whorl::network
