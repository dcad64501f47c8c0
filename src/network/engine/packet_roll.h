#pragma once

#include <cstdint>
#include <vector>

#include "network/engine/fabric.h"
#include "network/tape.h"

namespace whorl::network {

/// Keeps the packets in flight in the order in which they are first mentioned, since their slots
/// depend on the threads. A mention says how far back in that order the packet is; 0 is a new one.
class PacketRoll {
public:
    PacketRoll(Fabric& fabric, Tape& packets);

    /// Reading may move the packets in their store.
    void mention(Tape& tape, PacketSlot& slot);
    void keep_flit(Tape& tape, Flit& flit);

private:
    void keep_packet(PacketSlot slot);

    Fabric& fabric_;
    Tape& packets_;
    std::vector<PacketSlot> slots_;      ///< in the order
    std::vector<std::uint32_t> places_;  ///< in that, from 1, by slot; only for writing
};

}  // namespace whorl::network
