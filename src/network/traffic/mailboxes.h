#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "network/engine/engine.h"
#include "network/fifo.h"

namespace whorl::network {

/// Where flits wait for a host to take their packets, as in GPGPU-Sim. A flit passes the ejection
/// buffer of its virtual channel, and its credit goes back only once the boundary buffer has room
/// for it. So a host that takes nothing holds the network up. For an engine with one part.
class Mailboxes final : public Traffic {
public:
    Mailboxes(const Fabric& fabric, int boundary_slots);

    void generate(Terminals& /*terminals*/) override {}
    void hold_back(Ejections& ejections) override;

    /// The payload of a whole packet, from the node's channels in turn.
    std::optional<std::uint64_t> take(int node);

private:
    struct WholePacket {
        std::uint64_t payload = 0;
        int flits = 0;
    };

    struct Box {
        Fifo<Flit> ejection;
        Fifo<WholePacket> boundary;
        int boundary_flits = 0;
    };

    Box& box(int place, int vc) { return boxes_[place * vcs_ + vc]; }

    const Fabric& fabric_;
    std::size_t vcs_;
    int boundary_slots_;
    std::vector<Box> boxes_;
    BitSet has_flits_;                  ///< the places with something in `ejection` or `admitted_`
    std::vector<Fifo<Flit>> admitted_;  ///< whose credits go back, one in a cycle
    std::vector<int> turns_;            ///< by node
};

}  // namespace whorl::network
