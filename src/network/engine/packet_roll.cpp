#include "network/engine/packet_roll.h"

#include <span>

namespace whorl::network {

PacketRoll::PacketRoll(Fabric& fabric, Tape& packets)
    : fabric_(fabric), packets_(packets), places_(fabric.packets.all().size()) {}

void PacketRoll::mention(Tape& tape, PacketSlot& slot) {
    const std::size_t next = slots_.size() + 1;
    if (!tape.is_reading() && places_[slot] == 0) places_[slot] = next;
    if (const std::size_t back = tape.pass(tape.is_reading() ? 0 : next - places_[slot]);
        back > 0) {
        if (tape.is_reading()) slot = slots_.at(slots_.size() - back);
        return;
    }
    if (tape.is_reading()) {
        std::vector<PacketSlot>& stock = fabric_.parts.front().stock;
        fabric_.packets.restock(stock, 1);
        slot = stock.back();
        stock.pop_back();
    }
    slots_.push_back(slot);
    keep_packet(slot);
}

void PacketRoll::keep_packet(PacketSlot slot) {
    Packet& packet = fabric_.packets[slot];
    packets_(packet.id, packet.first_flit_id, packet.source, packet.destination, packet.size,
             packet.priority, packet.created, packet.payload, packet.traffic_class, packet.subnet,
             packet.kind, packet.is_marked, packet.injected, packet.waypoint, packet.arrived,
             packet.head_latency, packet.choices);
    packets_(std::span(fabric_.packets.choices(slot), packet.choices));
    packet.fate = Fate::in_flight;
}

void PacketRoll::keep_flit(Tape& tape, Flit& flit) {
    mention(tape, flit.packet);
    const auto now = static_cast<std::uint32_t>(fabric_.now);
    flit.injected = now - tape.pass(now - flit.injected);
    flit.phase = tape.pass<std::uint32_t>(flit.phase);
    tape(flit.hops, flit.vc, flit.marks);
    if (tape.is_reading()) flit.destination = fabric_.packets[flit.packet].destination;
}

}  // namespace whorl::network
