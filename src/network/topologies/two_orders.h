// Routing that crosses the dimensions upwards on the lower half of the virtual channels, or
// downwards on the upper half (O1TURN: Seo et al., 2005). The first router chooses.
#pragma once

#include "network/routing.h"

namespace whorl::network {

inline bool came_ascending(const Hop& hop) { return hop.vc < hop.vcs.first + hop.vcs.size() / 2; }

inline bool goes_ascending(Hop& hop) {
    return hop.from_node ? hop.random.coin() : came_ascending(hop);
}

/// An `adaptive` choice takes the order whose port is less congested, and draws only on a tie.
inline void offer_either_order(Hop& hop, int ascending_port, int descending_port, bool adaptive) {
    const int lead = adaptive && hop.from_node
                         ? hop.congestion(descending_port) - hop.congestion(ascending_port)
                         : 0;
    const bool ascends = lead == 0 ? goes_ascending(hop) : lead > 0;
    hop.offer(ascends ? ascending_port : descending_port, hop.vcs.half(!ascends));
}

}  // namespace whorl::network
