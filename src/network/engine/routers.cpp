#include "network/engine/routers.h"

#include <algorithm>
#include <numeric>

namespace whorl::network {
namespace {

std::unique_ptr<Allocator> make_allocator(const AllocatorMaker& maker, Matrix largest) {
    return maker ? maker(largest) : nullptr;
}

/// A head may bid for each word of each choice, and apart for the empty channels.
std::size_t most_bids(const Fabric& fabric) {
    const std::size_t words = (fabric.settings.vcs + 63) / 64;
    return fabric.lane_index(fabric.most_block_ports(), 0) * fabric.model.routing.most_choices *
               words * (fabric.settings.prefers_empty_vc ? 2 : 1) +
           1;
}

}  // namespace

Routers::Routers(Fabric& fabric, Part& part)
    : fabric_(fabric),
      part_(part),
      credits_(fabric.credits),
      settings_(fabric.settings),
      routes_ahead_(fabric.model.routes_ahead()),
      draws_in_order_(fabric.block_shift > 0 && fabric.model.routes_from_shared_stream()),
      bids_(most_bids(fabric), fabric.switch_matrix(fabric.most_block_ports()).rows),
      speculative_bids_(settings_.speculative_allocator ? bids_ : BidList(0, 0)),
      sorted_(fabric.lane_index(fabric.most_block_ports(), 0)),
      woken_ports_(fabric.model.wiring().most_ports() << fabric.tile_shift),
      woken_vcs_(fabric.model.wiring().most_ports() << fabric.tile_shift) {
    const int ports = fabric.most_block_ports();
    vc_allocator_ = make_allocator(settings_.vc_allocator, fabric.vc_matrix(ports));
    switch_allocator_ = make_allocator(settings_.switch_allocator, fabric.switch_matrix(ports));
    speculative_allocator_ =
        make_allocator(settings_.speculative_allocator, fabric.switch_matrix(ports));
    batches_.fill(sorted_);
}

[[gnu::flatten]] void Routers::run_cycle() {
    const std::int64_t first_step = fabric_.clock.first_step();
    const std::int64_t end_step = fabric_.clock.first_step(1);
    now_.cycle = fabric_.now;
    for (int tile = part_.first_tile; tile < part_.end_tile; ++tile) {
        tile_ = &fabric_.tiles[tile];
        take_arrivals(tile);
        for_each_bit(std::exchange(tile_->busy_blocks, 0), 0, [&](int place) {
            visit(tile_->first_block + place);
            for (now_.step = first_step; now_.step < end_step; ++now_.step) step();
            tile_->busy_blocks |= static_cast<std::uint64_t>(block_->has_work()) << place;
        });
    }
}

void Routers::visit(int block) {
    block_ = &fabric_.blocks[block];
    first_port_ = block_->first_port;
    lanes_ = fabric_.lanes.data() + fabric_.lane_index(first_port_, 0);
}

void Routers::take_arrivals(int tile) {
    const int first_port = fabric_.blocks[tile_->first_block].first_port;
    Lane* const lanes = fabric_.lanes.data();
    const std::size_t vcs = settings_.vcs;
    for (const Part& sender : fabric_.parts) {
        for (const auto& [flit, port] : sender.flits.due(now_.cycle, tile))
            __builtin_prefetch(&lanes[port * vcs + flit.vc], 1);
    }
    fabric_.collect(&Part::credits, part_, tile,
                    [&](const CreditArrival& credit) { credits_.refund(credit.port, credit.vc); });
    fabric_.collect(&Part::flits, part_, tile, [&](const FlitArrival& arrival) {
        Lane& lane = lanes[arrival.port * vcs + arrival.flit.vc];
        woken_ports_.insert_if(lane.flits == 0, arrival.port - first_port);
        woken_vcs_[arrival.port - first_port] = arrival.flit.vc;
        store(lane, arrival.flit);
    });
    // Lanes join the lists by ascending input, in whatever order their flits were sent.
    int end_of_block = 0;
    woken_ports_.drain([&](int place) {
        const int port = first_port + place;
        if (port >= end_of_block) {
            const int block = fabric_.inlets[port].router >> fabric_.block_shift;
            visit(block);
            tile_->busy_blocks |= std::uint64_t{1} << (block - tile_->first_block);
            end_of_block = first_port_ + block_->ports;
        }
        wake(port - first_port_, woken_vcs_[place]);
    });
}

/// A flit has come to an empty lane.
void Routers::wake(int port, int vc) {
    const LaneIndex index = port * settings_.vcs + vc;
    Lane& lane = lanes_[index];
    if (settings_.routing_delay == 0 && lane.state == Lane::State::idle)
        return begin_packet(index, lane);
    join(static_cast<Stage>(
             choose<int>(lane.state == Lane::State::active, SWITCH_ALLOCATION, ROUTING)),
         index);
}

void Routers::store(Lane& lane, const Flit& flit) {
    if (tile_->free_slots.empty()) [[unlikely]]
        tile_->add_slots();
    const std::uint32_t index = tile_->free_slots.back();
    tile_->free_slots.pop_back();
    Slot* slots = tile_->slots.data();
    Slot& slot = slots[index];
    slot.flit = flit;
    const bool is_first = lane.flits == 0;
    slots[choose(is_first, index, lane.back)].next = index;
    lane.front = choose(is_first, index, lane.front);
    lane.back = index;
    ++lane.flits;
    if (settings_.priority == Priority::none) return;
    switch (settings_.priority) {
        case Priority::network_age: slot.priority = seniority(flit.injected); break;
        case Priority::local_age: slot.priority = seniority(now_.cycle); break;
        case Priority::hop_count: slot.priority = flit.hops; break;
        default: slot.priority = fabric_.packets[flit.packet].priority;
    }
}

Flit Routers::pop(Lane& lane) {
    const Slot& slot = tile_->slots[lane.front];
    tile_->free_slots.push_back(std::exchange(lane.front, slot.next));
    --lane.flits;
    return slot.flit;
}

[[gnu::noinline]] std::int32_t Routers::weigh(const Lane& lane) const {
    if (settings_.priority == Priority::queue_length) return lane.flits;
    const Slot* slot = &tile_->slots[lane.front];
    std::int32_t priority = slot->priority;
    for (int behind = settings_.donates_priority ? lane.flits - 1 : 0; behind > 0; --behind) {
        slot = &tile_->slots[slot->next];
        priority = std::max(priority, slot->priority);
    }
    return priority;
}

/// Moves the first lanes of a list out of the way of those that will join it.
Routers::Batch Routers::take(Stage stage, int count) {
    if (count == 0) return {};
    Queue& queue = block_->queues[stage];
    std::copy_n(queue.lanes, count, batches_[stage].begin());
    queue.size -= count;
    std::copy_n(queue.lanes + count, queue.size, queue.lanes);
    return Batch(batches_[stage]).first(count);
}

/// Returns the lanes that are to be committed in this step.
template <class Decide>
Routers::Batch Routers::advance(Stage stage, int delay, const Decide& decide) {
    Queue& queue = block_->queues[stage];
    if (queue.size == 0) return {};
    // In BookSim an allocator runs even while a batch is under way, which moves some of them on.
    const bool starts_batch = queue.decided == 0;
    decide(Batch(queue.lanes, starts_batch ? queue.size : 0));
    if (starts_batch) {
        queue.decided = queue.size;
        queue.due = now_.cycle + delay - 1;
    }
    return static_cast<std::int16_t>(now_.cycle - queue.due) < 0
               ? Batch{}
               : take(stage, std::exchange(queue.decided, 0));
}

Routers::Batch Routers::sorted_by_router(Batch batch) {
    if (batch.size() < 2) return batch;
    std::array<std::uint16_t, most_routers_of_tile> places{};
    for (const LaneIndex index : batch) ++places[lanes_[index].router];
    std::exclusive_scan(places.begin(), places.end(), places.begin(), 0);
    for (const LaneIndex index : batch) sorted_[places[lanes_[index].router]++] = index;
    return Batch(sorted_).first(batch.size());
}

void Routers::step() {
    const Batch routed = advance(ROUTING, settings_.routing_delay, [](Batch /*batch*/) {});
    const Batch allocated =
        advance(VC_ALLOCATION, settings_.vc_delay, [&](Batch batch) { decide_vcs(batch); });
    const Batch holding = advance(HOLDING, 1, [&](Batch batch) { decide_held(batch); });
    const Batch switched = advance(SWITCH_ALLOCATION, settings_.switch_delay,
                                   [&](Batch batch) { decide_switch(batch); });
    if (settings_.speculates || settings_.switch_delay > 1) {
        for (const LaneIndex index : switched) check_grant(lanes_[index], !allocated.empty());
    }

    for (const LaneIndex index : draws_in_order_ ? sorted_by_router(routed) : routed) {
        Lane& lane = lanes_[index];
        lane.state == Lane::State::discarding ? discard(index, lane) : route(index, lane);
    }
    commit_vcs(allocated);
    for (const LaneIndex index : holding) set_held(lanes_[index], false);
    // The held come first. They lie in one list with the others, so that both can be sorted
    // together.
    Batch crossing = switched;
    if (!holding.empty()) {
        std::ranges::copy(switched, holding.data() + holding.size());
        crossing = {holding.data(), holding.size() + switched.size()};
    }
    commit_switch(draws_in_order_ && routes_ahead_ ? sorted_by_router(crossing) : crossing);
}

/// A head has come to the front of its lane.
void Routers::begin_packet(LaneIndex index, Lane& lane) {
    if (settings_.routing_delay > 0) return join(ROUTING, index);
    if (!routes_ahead_) return route(index, lane);
    const PacketSlot packet = front_of(lane).packet;
    std::span choices(fabric_.packets.choices(packet), fabric_.packets[packet].choices);
    // A link may have died since.
    if (fabric_.health)
        choices = choices.first(
            keep_live(*fabric_.health, fabric_.routers[router_of(lane)].number, choices));
    adopt_route(index, lane, choices);
    if (settings_.queues_by_next_output && !choices.empty()) split_by_next_output(lane);
}

[[gnu::noinline]] void Routers::route(LaneIndex index, Lane& lane) {
    Flit& head = front_of(lane);
    Choice* choices = fabric_.model.routing.most_choices == 1
                          ? &lane.choice
                          : fabric_.packets.choices(head.packet);
    const int count =
        fabric_.route(head, first_port_ + lane.input, stream_of(lane), choices, part_);
    adopt_route(index, lane, std::span(choices, count));
}

/// Several `choices` must be those that are stored with the packet.
void Routers::adopt_route(LaneIndex index, Lane& lane, std::span<Choice> choices) {
    if (!fabric_.lane_owners.empty())
        fabric_.lane_owners[&lane - fabric_.lanes.data()] = front_of(lane).packet;
    if (choices.empty()) {
        lane.state = Lane::State::discarding;
        return join(ROUTING, index);
    }
    if (choices.data() != &lane.choice) lane.choice = choices.front();
    lane.choices = choices.size();
    lane.out_port = none;
    lane.state = Lane::State::allocating;
    if (settings_.speculates) join(SWITCH_ALLOCATION, index);
    if (vc_allocator_) join(VC_ALLOCATION, index);
}

/// Finds the route at the next router now, and asks only for the channels that queue for its port.
[[gnu::noinline]] void Routers::split_by_next_output(Lane& lane) {
    const int next_port = fabric_.outlets[first_port_ + lane.port_of(lane.choice)].target;
    if (fabric_.is_node_port(next_port)) return;
    Flit& head = front_of(lane);
    route_ahead(head, lane, next_port);
    if (fabric_.packets[head.packet].choices == 0) return;
    Choice& next = *fabric_.packets.choices(head.packet);
    const VcRange vcs =
        next.vcs().share(next.port, fabric_.routers[fabric_.inlets[next_port].router].ports);
    lane.choice.first_vc = next.first_vc = vcs.first;
    lane.choice.last_vc = next.last_vc = vcs.last;
}

[[gnu::noinline]] void Routers::route_ahead(Flit& head, const Lane& lane, int next_port) {
    fabric_.packets[head.packet].choices = fabric_.route(
        head, next_port, stream_of(lane), fabric_.packets.choices(head.packet), part_);
}

/// Drops the flits that a packet without a route has here.
[[gnu::noinline]] void Routers::discard(LaneIndex index, Lane& lane) {
    while (lane.flits > 0) {
        const Flit flit = pop(lane);
        return_credit(lane);
        if (!flit.is_tail()) continue;
        const Packet& packet = fabric_.packets[flit.packet];
        fabric_.end(flit.packet,
                    fabric_.health
                        ? fabric_.health->cause_of_loss(packet.source, packet.destination)
                        : Fate::no_route,
                    part_);
        lane.state = Lane::State::idle;
        if (lane.flits > 0) begin_packet(index, lane);
        return;
    }
}

void Routers::return_credit(const Lane& lane) {
    const int port = first_port_ + lane.input;
    const Inlet& inlet = fabric_.inlets[port];
    const Cycle departure =
        fabric_.timetable ? fabric_.timetable->send_credit(port, now_) : now_.cycle;
    part_.credits.post(departure + inlet.delay, inlet.tile, {inlet.origin, lane.vc});
}

/// Sends the front flit on, and returns whether another of its packet waits.
bool Routers::forward(LaneIndex index, Lane& lane) {
    const int port = first_port_ + lane.out_port;
    Outlet& outlet = fabric_.outlets[port];
    if (routes_ahead_ && !settings_.queues_by_next_output && front_of(lane).is_head() &&
        !fabric_.is_node_port(outlet.target)) {
        front_of(lane).vc = lane.out_vc;
        route_ahead(front_of(lane), lane, outlet.target);
    }
    const Cycle departure = fabric_.timetable
                                ? fabric_.timetable->send_flit(router_of(lane), port, now_)
                                : now_.cycle + settings_.crossbar_delay;
    const Flit flit = pop(lane);
    Flit& sent =
        part_.flits.post(departure + outlet.delay, outlet.tile, {flit, outlet.target}).flit;
    sent.hops = flit.hops + 1;
    sent.vc = lane.out_vc;
    credits_.spend(port, lane.out_vc, flit.is_tail());
    ++outlet.flits;
    ++part_.accounts.flit_hops;
    return_credit(lane);

    const bool has_more = lane.flits > 0;
    lane.state =
        static_cast<Lane::State>(choose(flit.is_tail(), static_cast<int>(Lane::State::idle),
                                        static_cast<int>(Lane::State::active)));
    if (both(flit.is_tail(), has_more)) begin_packet(index, lane);
    return both(!flit.is_tail(), has_more);
}

}  // namespace whorl::network
