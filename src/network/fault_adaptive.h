#pragma once

#include "network/routing.h"
#include "network/wiring.h"

namespace whorl::network {

/// Routing for any wiring and any faults that is free of deadlock and reaches all that can be
/// reached.
///
/// A packet takes any shortest live way on any virtual channel but the first, and only a channel
/// that it fits into, so that it never waits behind another for good. When none is free it takes
/// the first channel, the escape, and stays on it. There it goes up, then down (Schroeder et al.,
/// 1991): the routers are ranked breadth first, and a link up to a lower rank never follows a link
/// down. So the escape channels have no cycle of waits, and always drain (Duato, 1993).
Routing fault_adaptive_routing();

}  // namespace whorl::network
