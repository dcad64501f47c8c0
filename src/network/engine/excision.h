#pragma once

#include <span>

#include "network/engine/routers.h"
#include "network/engine/terminals.h"

namespace whorl::network {

/// Brings the packets in flight in line with a health that has just become worse. Those on a dead
/// link or in a dead router are lost, with all their flits wherever they are. Those on the escape
/// channels of a routing that has been reconfigured start again from their sources, since the old
/// and the new escape routes together could deadlock.
void excise_casualties(Fabric& fabric, const Health& health, std::span<Routers> routers,
                       std::span<Terminals> terminals);

}  // namespace whorl::network
