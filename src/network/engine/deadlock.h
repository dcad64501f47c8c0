#pragma once

#include <vector>

#include "network/engine/fabric.h"

namespace whorl::network {

/// A virtual channel, by the port whose output it is.
struct Channel {
    int port = 0;
    int vc = 0;

    void keep(auto& archive) { archive("port", port)("vc", vc); }
};

/// A cycle of channels, each of which waits for the next, among those whose flits can never move
/// again. Empty if there are none such. This is a proof, not a time-out: it takes no overload for a
/// deadlock, and finds one in a corner while the rest still runs. Between cycles.
std::vector<Channel> find_deadlock(const Fabric& fabric);

}  // namespace whorl::network
