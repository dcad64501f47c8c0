#include "network/engine/excision.h"

#include <algorithm>
#include <vector>

namespace whorl::network {
namespace {

class Triage {
public:
    /// The later ones prevail.
    enum class Verdict : std::uint8_t { spared, restarted, lost };

    Triage(const Fabric& fabric, const Health& health)
        : fabric_(fabric), health_(health), verdicts_(fabric.packets.all().size()) {
        for (const Part& part : fabric.parts) {
            part.flits.for_each(
                [&](const FlitArrival& arrival) { see_flit(arrival.flit, arrival.port, true); });
        }
        for (int port = 0; port < fabric.router_ports; ++port) {
            for (int vc = 0; vc < fabric.settings.vcs; ++vc) see_lane(port, vc);
        }
        for (PacketSlot slot = 0; slot < verdicts_.size(); ++slot) {
            const Packet& packet = fabric.packets[slot];
            // Queueing it again finds out why it cannot be sent.
            if (packet.fate == Fate::in_flight && packet.injected < 0 &&
                !health.are_connected(packet.source, packet.destination)) {
                pass(slot, Verdict::restarted);
            }
        }
    }

    [[nodiscard]] const std::vector<Verdict>& verdicts() const { return verdicts_; }

private:
    void pass(PacketSlot slot, Verdict verdict) {
        verdicts_[slot] = std::max(verdicts_[slot], verdict);
    }

    [[nodiscard]] bool is_in_dead_router(int port) const {
        return !fabric_.is_node_port(port) &&
               health_.is_router_dead(fabric_.routers[fabric_.inlets[port].router].number);
    }

    /// Of the channel that leads to an input.
    [[nodiscard]] bool is_dead(int input) const {
        const int origin = fabric_.inlets[input].origin;
        return fabric_.is_node_port(origin) ? is_in_dead_router(input)
                                            : health_.is_dead(fabric_.wired(origin));
    }

    [[nodiscard]] bool is_escape(const Flit& flit, int input, int vc) const {
        return fabric_.model.routing.reconfigure && flit.is_head() &&
               !fabric_.is_node_port(input) &&
               !fabric_.is_node_port(fabric_.inlets[input].origin) &&
               vc == fabric_.model.vcs_of_kind[flit.kind()].first;
    }

    void see_flit(const Flit& flit, int input, bool is_on_link) {
        if (is_on_link ? is_dead(input) : is_in_dead_router(input))
            pass(flit.packet, Verdict::lost);
        if (is_escape(flit, input, flit.vc)) pass(flit.packet, Verdict::restarted);
    }

    void see_lane(int port, int vc) {
        const Lane& lane = fabric_.lanes[fabric_.lane_index(port, vc)];
        const int router = fabric_.inlets[port].router;
        const Tile& tile = fabric_.tile_of(router);
        for (std::uint32_t slot = lane.front, seen = 0; seen < lane.flits;
             ++seen, slot = tile.slots[slot].next) {
            see_flit(tile.slots[slot].flit, port, false);
        }
        if (lane.state == Lane::State::idle) return;
        const PacketSlot owner = fabric_.lane_owners[fabric_.lane_index(port, vc)];
        if (is_in_dead_router(port)) pass(owner, Verdict::lost);
        if (lane.state != Lane::State::active) return;
        const int next_input =
            fabric_.outlets[fabric_.block_of(router).first_port + lane.out_port].target;
        if (is_dead(next_input)) pass(owner, Verdict::lost);
        if (lane.flits > 0 && is_escape(tile.slots[lane.front].flit, next_input, lane.out_vc))
            pass(owner, Verdict::restarted);
    }

    const Fabric& fabric_;
    const Health& health_;
    std::vector<Verdict> verdicts_;
};

}  // namespace

void Routers::excise_from(LaneIndex index, Lane& lane,
                          const std::function<bool(PacketSlot)>& is_removed) {
    const int origin = fabric_.inlets[first_port_ + lane.input].origin;
    if (lane.state != Lane::State::idle &&
        is_removed(fabric_.lane_owners[&lane - fabric_.lanes.data()])) {
        if (lane.state == Lane::State::active)
            credits_.end_packet(first_port_ + lane.out_port, lane.out_vc);
        lane.state = Lane::State::idle;
    }
    for (int left = lane.flits; left > 0; --left) {
        const Flit flit = pop(lane);
        if (is_removed(flit.packet)) {
            credits_.refund(origin, lane.vc);
        } else {
            store(lane, flit);
        }
    }
    lane.granted_port = none;
    if (lane.flits == 0) return;
    switch (lane.state) {
        case Lane::State::idle: return begin_packet(index, lane);
        case Lane::State::active: return join(SWITCH_ALLOCATION, index);
        case Lane::State::allocating: break;
        case Lane::State::discarding: return join(ROUTING, index);
    }
    if (fabric_.model.routing.reconfigure) return route(index, lane);
    const std::span choices = own_choices(lane);
    adopt_route(index, lane,
                choices.first(
                    keep_live(*fabric_.health, fabric_.routers[router_of(lane)].number, choices)));
}

void Routers::excise(const std::function<bool(PacketSlot)>& is_removed) {
    now_.cycle = fabric_.now;
    for_each_block([&](int place) {
        // The lists are made anew, from the states of the lanes.
        for (const LaneIndex index : take(HOLDING, block_->queues[HOLDING].size))
            set_held(lanes_[index], false);
        for (Queue& queue : block_->queues) queue = {.lanes = queue.lanes};
        for (int index = 0; index < block_->ports * settings_.vcs; ++index)
            excise_from(index, lanes_[index], is_removed);
        tile_->busy_blocks |= std::uint64_t{1} << place;
    });
}

void Terminals::excise(const std::function<bool(PacketSlot)>& is_removed) {
    for (Source& source : sources_) {
        if (source.front != no_packet && is_removed(source.front)) {
            const Packet& packet = fabric_.packets[source.front];
            if (source.sent > 0)
                fabric_.credits.end_packet(fabric_.port_of_node(packet.subnet, packet.source),
                                           source.vc);
            source = {.front = source.front, .flits = source.flits + source.sent};
        }
        for (PacketSlot* link = &source.front; *link != no_packet;) {
            Packet& packet = fabric_.packets[*link];
            if (is_removed(*link)) {
                source.flits -= packet.size;
                *link = packet.next_in_queue;
            } else {
                source.back = *link;
                link = &packet.next_in_queue;
            }
        }
    }
}

void excise_casualties(Fabric& fabric, const Health& health, std::span<Routers> routers,
                       std::span<Terminals> terminals) {
    const Triage triage(fabric, health);
    const auto is_removed = [&](PacketSlot slot) {
        return triage.verdicts()[slot] != Triage::Verdict::spared;
    };
    for (Terminals& part : terminals) part.excise(is_removed);
    for (Routers& part : routers) part.excise(is_removed);
    for (Part& part : fabric.parts) {
        part.flits.remove_if([&](const FlitArrival& arrival) {
            if (is_removed(arrival.flit.packet))
                fabric.credits.refund(fabric.inlets[arrival.port].origin, arrival.flit.vc);
            return is_removed(arrival.flit.packet);
        });
    }

    std::vector<PacketSlot> removed;
    for (PacketSlot slot = 0; slot < triage.verdicts().size(); ++slot) {
        if (is_removed(slot)) removed.push_back(slot);
    }
    std::ranges::sort(removed, {}, [&](PacketSlot slot) { return fabric.packets[slot].id; });
    for (const PacketSlot slot : removed) {
        Packet& packet = fabric.packets[slot];
        if (triage.verdicts()[slot] == Triage::Verdict::lost) {
            fabric.end(slot, Fate::cut, fabric.parts.front());
            continue;
        }
        if (std::exchange(packet.injected, -1) >= 0) ++fabric.parts.front().accounts.restarted;
        std::ranges::upper_bound(terminals, packet.source, {}, &Terminals::end_node)->requeue(slot);
    }
}

}  // namespace whorl::network
