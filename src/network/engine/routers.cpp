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
           words * (fabric.settings.prefers_empty_vc ? 2 : 1);
}

}  // namespace

Routers::Routers(Fabric& fabric, Part& part)
    : fabric_(fabric),
      part_(part),
      credits_(fabric.credits),
      timetable_(fabric.timetable ? &*fabric.timetable : nullptr),
      settings_(fabric.settings),
      routes_ahead_(fabric.model.routes_ahead()),
      draws_in_order_(fabric.block_shift > 0 && fabric.model.routes_from_shared_stream()),
      bids_(most_bids(fabric), fabric.switch_matrix(fabric.most_block_ports()).rows),
      speculative_bids_(settings_.speculative_allocator ? bids_ : BidList(0, 0)),
      sorted_(fabric.lane_index(fabric.most_block_ports(), 1)),
      selected_(sorted_),
      marks_(sorted_.size()),
      woken_ports_(fabric.model.wiring().most_ports() << fabric.tile_shift),
      woken_lanes_(fabric.model.wiring().most_ports() << fabric.tile_shift) {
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
    credit_departure_ = fabric_.postcodes.of(now_.cycle);
    flit_departure_ = fabric_.postcodes.of(now_.cycle + settings_.crossbar_delay);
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
    slots_ = tile_->slots.data();
    inlets_ = fabric_.inlets.data() + first_port_;
    outlets_ = fabric_.outlets.data() + first_port_;
}

[[gnu::noinline, gnu::flatten]] void Routers::take_arrivals(int tile) {
    const int first_port = fabric_.blocks[tile_->first_block].first_port;
    const int vcs = settings_.vcs;
    Lane* const lanes = fabric_.lanes.data() + fabric_.lane_index(first_port, 0);
    fabric_.collect(&Part::credits, part_, tile, [&](auto credits) { credits_.refund(credits); });
    fabric_.collect(&Part::flits, part_, tile, [&](auto arrivals) {
        if (tile_->free_count < arrivals.size()) tile_->add_slots(arrivals.size());
        slots_ = tile_->slots.data();
        for (const auto& [flit, port] : arrivals)
            __builtin_prefetch(&lanes[(port - first_port) * vcs + flit.vc], 1);
        for (const auto& [flit, port] : arrivals) {
            const int index = (port - first_port) * vcs + flit.vc;
            woken_ports_.insert_if(lanes[index].flits == 0, port - first_port);
            woken_lanes_[port - first_port] = index;
            store(lanes[index], flit);
        }
    });
    // Lanes join the lists by ascending input, in whatever order their flits were sent.
    LaneIndex* end = selected_.data();
    int end_of_block = 0;
    int first_of_block = 0;
    woken_ports_.drain([&](int place) {
        if (place >= end_of_block) [[unlikely]] {
            enlist({selected_.data(), std::exchange(end, selected_.data())});
            const int block = fabric_.inlets[first_port + place].router >> fabric_.block_shift;
            visit(block);
            tile_->busy_blocks |= std::uint64_t{1} << (block - tile_->first_block);
            first_of_block = (first_port_ - first_port) * vcs;
            end_of_block = first_port_ - first_port + block_->ports;
        }
        *end++ = woken_lanes_[place] - first_of_block;
    });
    enlist({selected_.data(), end});
}

/// Puts each lane that has a flit, and is on no list, on the one for that flit.
[[gnu::noinline]] void Routers::enlist(Batch batch) {
    if (batch.empty()) return;
    const auto wants_switch = [](const Lane& lane) {
        return both(lane.state != Lane::State::idle, lane.granted_port != holding);
    };
    if (fabric_.health || (settings_.speculates && settings_.routing_delay == 0)) {
        // Here a head may join the same list as other flits, and a body that for routing.
        for (const LaneIndex index : batch) {
            Lane& lane = lanes_[index];
            if (lane.flits > 0 && lane.state == Lane::State::idle) {
                begin_packet(index, lane);
            } else {
                join(lane.state == Lane::State::discarding ? ROUTING : SWITCH_ALLOCATION, index,
                     lane.flits > 0 && wants_switch(lane));
            }
        }
        return;
    }
    mark(batch, [&](const Lane& lane) {
        return choose(lane.flits > 0,
                      choose(lane.state == Lane::State::idle, 1, choose(wants_switch(lane), 2, 0)),
                      0);
    });
    Queue& routing = block_->queues[ROUTING];
    Queue& switching = block_->queues[SWITCH_ALLOCATION];
    const Batch heads = gather(batch, 0, routing.lanes + routing.size);
    switching.size += gather(batch, 1, switching.lanes + switching.size).size();
    if (settings_.routing_delay > 0) {
        routing.size += heads.size();
    } else {
        for (const LaneIndex index : heads) begin_packet(index, lanes_[index]);
    }
}

void Routers::store(Lane& lane, const Flit& flit) {
    const std::uint32_t index = tile_->free_slots[--tile_->free_count];
    Slot& slot = slots_[index];
    slot.flit = flit;
    const bool is_first = lane.flits == 0;
    slots_[choose(is_first, index, lane.back)].next = index;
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

const Flit& Routers::pop(Lane& lane) {
    const Slot& slot = slots_[lane.front];
    tile_->free_slots[tile_->free_count++] = std::exchange(lane.front, slot.next);
    --lane.flits;
    return slot.flit;
}

[[gnu::noinline]] std::int32_t Routers::weigh(const Lane& lane) const {
    if (settings_.priority == Priority::queue_length) return lane.flits;
    const Slot* slot = &slots_[lane.front];
    std::int32_t priority = slot->priority;
    for (int behind = settings_.donates_priority ? lane.flits - 1 : 0; behind > 0; --behind) {
        slot = &slots_[slot->next];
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
    const Batch held = advance(HOLDING, 1, [&](Batch batch) { decide_held(batch); });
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
    for (const LaneIndex index : held) set_held(lanes_[index], false);
    // The held come first. They lie in one list with the others, so that both can be sorted
    // together.
    Batch crossing = switched;
    if (!held.empty()) {
        std::ranges::copy(switched, held.data() + held.size());
        crossing = {held.data(), held.size() + switched.size()};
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
    const int next_port = outlets_[lane.port_of(lane.choice)].target;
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
    const Inlet& inlet = inlets_[lane.input];
    const std::uint32_t departure =
        timetable_ ? fabric_.postcodes.of(timetable_->send_credit(first_port_ + lane.input, now_))
                   : credit_departure_;
    CreditArrival& credit = part_.credits.post(departure + inlet.postcode);
    credit.port = inlet.origin;
    credit.vc = lane.vc;
}

/// Sends the front flit on.
void Routers::forward(Lane& lane) {
    const int port = first_port_ + lane.out_port;
    Outlet& outlet = outlets_[lane.out_port];
    const std::uint32_t departure =
        timetable_ ? fabric_.postcodes.of(timetable_->send_flit(router_of(lane), port, now_))
                   : flit_departure_;
    FlitArrival& arrival = part_.flits.post(departure + outlet.postcode);
    const Flit& flit = pop(lane);
    const bool is_tail = flit.is_tail();
    arrival.port = outlet.target;
    arrival.flit = flit;
    arrival.flit.hops = flit.hops + 1;
    arrival.flit.vc = lane.out_vc;
    if (routes_ahead_ && !settings_.queues_by_next_output && flit.is_head() &&
        !fabric_.is_node_port(outlet.target)) {
        route_ahead(arrival.flit, lane, outlet.target);
    }
    ++outlet.flits;
    credits_.spend(port, lane.out_vc, is_tail);
    return_credit(lane);
    lane.state = static_cast<Lane::State>(choose(is_tail, static_cast<int>(Lane::State::idle),
                                                 static_cast<int>(Lane::State::active)));
}

}  // namespace whorl::network
