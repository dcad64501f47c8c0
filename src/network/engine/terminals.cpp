#include "network/engine/terminals.h"

#include <algorithm>

#include "network/engine/packet_roll.h"

namespace whorl::network {

Terminals::Terminals(Fabric& fabric, Part& part, int number)
    : fabric_(fabric),
      part_(part),
      number_(number),
      nodes_(part.end_node - part.first_node),
      classes_(fabric.model.classes),
      sources_(source_index(part.end_node, 0)),
      waiting_(nodes_),
      last_class_(place_of(fabric.model.subnets, part.first_node)),
      last_vc_(last_class_.size() * classes_, no_vc),
      numberings_(fabric.model.has_stream_per_node ? nodes_ : 1),
      ejections_{BitSet(last_class_.size()), std::vector<Flit>(last_class_.size())} {}

[[gnu::flatten]] void Terminals::run_cycle(Traffic& traffic) {
    take_arrivals();
    traffic.generate(*this);
    for (int subnet = 0; subnet < fabric_.model.subnets; ++subnet) {
        waiting_.for_each([&](int place) { inject(subnet, part_.first_node + place); });
    }
    traffic.hold_back(ejections_);
    int subnet = 0;
    ejections_.places.drain([&](int place) {
        while (place >= (subnet + 1) * nodes_) ++subnet;
        retire(subnet, part_.first_node + place - subnet * nodes_, ejections_.flits[place]);
    });
}

void Terminals::take_arrivals() {
    fabric_.collect(&Part::credits, part_, part_.node_tile,
                    [&](auto credits) { fabric_.credits.refund(credits); });
    fabric_.collect(&Part::flits, part_, part_.node_tile, [&](auto arrivals) {
        for (const auto& [flit, port] : arrivals) {
            const int node = static_cast<int>(flit.destination);
            const int past_first_subnet = port - fabric_.port_of_node(0, node);
            const int place =
                place_of(past_first_subnet == 0 ? 0 : past_first_subnet / fabric_.nodes(), node);
            ejections_.places.insert(place);
            ejections_.flits[place] = flit;
            __builtin_prefetch(&fabric_.packets[flit.packet].size);
            __builtin_prefetch(&fabric_.packets[flit.packet].injected);
        }
    });
}

void Terminals::enqueue(const Packet& packet) {
    const PacketSlot slot = part_.stock.back();
    part_.stock.pop_back();
    Packet& stored = fabric_.packets[slot] = packet;
    const bool is_per_node = fabric_.model.has_stream_per_node;
    Numbering& numbering = numberings_[is_per_node ? packet.source - part_.first_node : 0];
    const int first_id = is_per_node ? packet.source : 0;
    stored.id = first_id + numbering.packets++ * id_stride(fabric_.model);
    stored.first_flit_id =
        first_id +
        std::exchange(numbering.flits, numbering.flits + packet.size) * id_stride(fabric_.model);
    stored.fate = Fate::in_flight;
    ++part_.accounts.generated;
    part_.in_flight[packet.traffic_class].add(packet, packet.size);
    requeue(slot);
}

void Terminals::requeue(PacketSlot slot) {
    Packet& packet = fabric_.packets[slot];
    if (fabric_.health && !fabric_.health->are_connected(packet.source, packet.destination)) {
        return fabric_.end(slot, fabric_.health->cause_of_loss(packet.source, packet.destination),
                           part_);
    }
    Source& source = sources_[source_index(packet.source, packet.traffic_class)];
    packet.next_in_queue = no_packet;
    (source.front == no_packet ? source.front : fabric_.packets[source.back].next_in_queue) = slot;
    source.back = slot;
    source.flits += packet.size;
    waiting_.insert(packet.source - part_.first_node);
}

/// The classes take turns, unless one has a higher priority.
void Terminals::inject(int subnet, int node) {
    const int port = fabric_.port_of_node(subnet, node);
    const std::span sources(&sources_[source_index(node, 0)], classes_);
    const auto packet_of = [&](const Source& source) -> const Packet& {
        return fabric_.packets[source.front];
    };
    const auto is_for_subnet = [&](const Source& source) {
        return source.front != no_packet && packet_of(source).subnet == subnet;
    };

    int turn = last_class_[place_of(subnet, node)];
    Source* chosen = nullptr;
    if (Source& last = sources[turn]; fabric_.settings.holds_switch && last.sent > 0 &&
                                      is_for_subnet(last) && is_ready(last, port)) {
        chosen = &last;
    }
    for (int tried = 0; tried < classes_; ++tried) {
        turn = next_after(turn, classes_);
        Source& source = sources[turn];
        if (!is_for_subnet(source) ||
            (chosen && packet_of(*chosen).priority >= packet_of(source).priority))
            continue;
        if (is_ready(source, port)) chosen = &source;
    }
    if (chosen) send(*chosen, port);
    if (std::ranges::all_of(sources, [](const Source& source) { return source.flits == 0; })) {
        waiting_.erase(node - part_.first_node);
    }
}

bool Terminals::is_ready(Source& source, int port) {
    if (source.vc == no_vc) choose_vc(source, port);
    // Another class may have taken the channel that a head chose in an earlier cycle.
    return source.vc != no_vc && !fabric_.credits.is_full(port, source.vc) &&
           (source.sent > 0 || fabric_.credits.is_free(port, source.vc));
}

void Terminals::write_next_flit(const Source& source, Flit& flit) const {
    const Packet& packet = fabric_.packets[source.front];
    flit = {.packet = source.front, .injected = static_cast<std::uint32_t>(fabric_.now)};
    flit.destination = packet.destination;
    flit.phase = source.phase;
    flit.vc = source.vc;
    flit.marks = static_cast<unsigned>(packet.kind) << Flit::kind_shift |
                 (source.sent == 0 ? Flit::head_mark : 0) |
                 (source.sent == packet.size - 1 ? Flit::tail_mark : 0);
}

void Terminals::choose_vc(Source& source, int port) {
    Packet& packet = fabric_.packets[source.front];
    const Model& model = fabric_.model;
    VcRange vcs = model.vcs_of_kind[static_cast<std::size_t>(packet.kind)];
    if (model.routing.entry_vcs)
        vcs = model.routing.entry_vcs(packet.destination, vcs, stream_of(packet.source));
    if (model.router.queues_by_next_output) {
        const int entry = fabric_.outlets[port].target;
        Choice* route = fabric_.packets.choices(source.front);
        source.phase = 0;
        Flit head;
        write_next_flit(source, head);
        head.vc = vcs.first;
        packet.choices = fabric_.route(head, entry, stream_of(packet.source), route, part_);
        source.phase = static_cast<int>(head.phase);
        if (packet.choices > 0)
            vcs = vcs.share(route->port, fabric_.routers[fabric_.inlets[entry].router].ports);
    }
    // The search starts after the last channel used. If that is not in the range, only the first is
    // tried.
    int vc = last_vc_[place_of(packet.subnet, packet.source) * classes_ + packet.traffic_class];
    for (int tries = vcs.contains(vc) ? vcs.size() : 1; tries > 0; --tries) {
        vc = vcs.contains(vc) && vc < vcs.last ? vc + 1 : vcs.first;
        if (fabric_.credits.is_free(port, vc) && !fabric_.credits.is_full(port, vc)) {
            source.vc = vc;
            return;
        }
    }
}

void Terminals::send(Source& source, int port) {
    Packet& packet = fabric_.packets[source.front];
    Outlet& outlet = fabric_.outlets[port];
    const int place = place_of(packet.subnet, packet.source);
    FlitArrival& arrival = part_.flits.post(fabric_.postcodes.of(fabric_.now) + outlet.postcode);
    arrival.port = outlet.target;
    Flit& flit = arrival.flit;
    write_next_flit(source, flit);
    if (flit.is_head()) {
        if (fabric_.model.routes_ahead() && !fabric_.settings.queues_by_next_output) {
            packet.choices = fabric_.route(flit, outlet.target, stream_of(packet.source),
                                           fabric_.packets.choices(source.front), part_);
        }
        fabric_.credits.take(port, source.vc);
        last_vc_[place * classes_ + packet.traffic_class] = source.vc;
        packet.injected = fabric_.now;
    }
    last_class_[place] = packet.traffic_class;
    fabric_.credits.spend(port, source.vc, flit.is_tail());
    ++outlet.flits;
    ++part_.accounts.injected_flits;
    if (fabric_.counts_rates) {
        NodeCounts& counts = fabric_.node_counts[packet.source * classes_ + packet.traffic_class];
        ++counts.sent_flits;
        counts.sent_packets += flit.is_head() ? 1 : 0;
    }
    ++source.sent;
    --source.flits;
    if (flit.is_tail())
        source = {.front = packet.next_in_queue, .back = source.back, .flits = source.flits};
}

void Terminals::retire(int subnet, int node, const Flit& flit) {
    const int port = fabric_.port_of_node(subnet, node);
    const Inlet& inlet = fabric_.inlets[port];
    part_.credits.post(fabric_.postcodes.of(fabric_.now) + inlet.postcode) = {inlet.origin,
                                                                              flit.vc};

    Packet& packet = fabric_.packets[flit.packet];
    const std::int64_t order = fabric_.now * fabric_.model.subnets * fabric_.nodes() + port;
    const std::uint32_t latency = static_cast<std::uint32_t>(fabric_.now) - flit.injected;
    const Witness witness{
        packet.first_flit_id + std::int64_t{packet.arrived++} * id_stride(fabric_.model), order};
    Latencies& latencies = part_.latencies[packet.traffic_class];
    if (latencies.flit.is_exceeded_by(latency)) latencies.slowest_flit = witness;
    latencies.flit.add(latency);
    part_.in_flight[packet.traffic_class].add(packet, -1);
    ++part_.accounts.ended_flits;
    part_.accounts.last_flit = witness;
    part_.accounts.last_packet = {packet.id, order};
    if (fabric_.counts_rates) {
        NodeCounts& counts = fabric_.node_counts[node * classes_ + packet.traffic_class];
        ++counts.accepted_flits;
        counts.accepted_packets += flit.is_tail() ? 1 : 0;
    }
    if (PairCounts* pair = fabric_.pair_of(packet)) {
        ++pair->flits;
        pair->flit_latency += latency;
    }
    if (flit.is_head()) packet.head_latency = static_cast<std::int32_t>(latency);
    if (!flit.is_tail()) return;
    packet.hops = flit.hops;
    if (packet.is_marked || fabric_.measures_unmarked) measure(packet, order);
    fabric_.end(flit.packet, Fate::delivered, part_);
}

void Terminals::measure(const Packet& packet, std::int64_t order) {
    const Cycle in_all = fabric_.now - packet.created;
    const Cycle in_network = fabric_.now - packet.injected;
    Latencies& latencies = part_.latencies[packet.traffic_class];
    // BookSim holds the one latency against the greatest of the other, which depends on their
    // order.
    if (latencies.packet.is_exceeded_by(fabric_.model.has_stream_per_node ? in_all : in_network)) {
        latencies.slowest_packet = {packet.id, order};
    }
    latencies.packet.add(in_all);
    latencies.network.add(in_network);
    latencies.fragmentation.add(in_network - packet.head_latency - (packet.size - 1));
    latencies.hops.add(packet.hops);
    if (PairCounts* pair = fabric_.pair_of(packet)) {
        ++pair->packets;
        pair->packet_latency += in_all;
        pair->network_latency += in_network;
    }
}

void Terminals::keep_source(Tape& tape, Source& source, PacketRoll& roll) {
    tape(source.flits, source.sent, source.vc, source.phase);
    PacketSlot last = no_packet;
    for (PacketSlot slot = source.front; tape.pass(slot != no_packet);
         slot = fabric_.packets[slot].next_in_queue) {
        roll.mention(tape, slot);
        (last == no_packet ? source.front : fabric_.packets[last].next_in_queue) = slot;
        source.back = last = slot;
    }
}

void Terminals::keep_bulk(Tape& tape, PacketRoll& roll) {
    const bool is_per_node = fabric_.model.has_stream_per_node;
    if (!is_per_node) tape(numberings_.front());
    for (int node = first_node(); node < end_node(); ++node) {
        if (is_per_node) tape(numberings_[node - first_node()]);
        for (Source& source : std::span(sources_).subspan(source_index(node, 0), classes_)) {
            keep_source(tape, source, roll);
            waiting_.insert_if(source.flits > 0, node - first_node());
        }
        for (int subnet = 0; subnet < fabric_.model.subnets; ++subnet) {
            const std::size_t place = place_of(subnet, node);
            tape(last_class_[place], std::span(last_vc_).subspan(place * classes_, classes_));
        }
    }
}

}  // namespace whorl::network
