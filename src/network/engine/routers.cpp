#include "network/engine/routers.h"

#include <algorithm>
#include <bit>

namespace whorl::network {
namespace {

std::unique_ptr<Allocator> make_allocator(const AllocatorMaker& maker, Matrix largest) {
    return maker ? maker(largest) : nullptr;
}

/// A head may bid for each word of each choice, and apart for the empty channels.
std::size_t most_bids(const Model& model) {
    const std::size_t vcs = model.router.vcs;
    return model.wiring().most_ports() * vcs * model.routing.most_choices * 2 * ((vcs + 63) / 64);
}

}  // namespace

Routers::Routers(Fabric& fabric, Part& part)
    : fabric_(fabric),
      part_(part),
      credits_(fabric.credits),
      settings_(fabric.settings),
      routes_ahead_(fabric.model.routes_ahead()),
      bids_(most_bids(fabric.model), fabric.switch_matrix(fabric.model.wiring().most_ports()).rows),
      speculative_bids_(bids_),
      choices_(fabric.model.routing.most_choices),
      woken_ports_(fabric.model.wiring().most_ports() << fabric.tile_shift),
      woken_vcs_(fabric.model.wiring().most_ports() << fabric.tile_shift) {
    const int ports = fabric.model.wiring().most_ports();
    vc_allocator_ = make_allocator(settings_.vc_allocator, fabric.vc_matrix(ports));
    switch_allocator_ = make_allocator(settings_.switch_allocator, fabric.switch_matrix(ports));
    speculative_allocator_ =
        make_allocator(settings_.speculative_allocator, fabric.switch_matrix(ports));
}

void Routers::run_cycle() {
    const std::int64_t first_step = fabric_.clock.first_step();
    const std::int64_t end_step = fabric_.clock.first_step(1);
    now_.cycle = fabric_.now;
    for (int tile = part_.first_tile; tile < part_.end_tile; ++tile) {
        tile_ = &fabric_.tiles[tile];
        take_arrivals(tile);
        std::uint64_t still_busy = 0;
        for (std::uint64_t busy = tile_->busy_routers; busy != 0; busy &= busy - 1) {
            const int place = std::countr_zero(busy);
            visit(tile_->first_router + place);
            for (now_.step = first_step; now_.step < end_step; ++now_.step) step();
            still_busy |= static_cast<std::uint64_t>(router_->has_work()) << place;
        }
        tile_->busy_routers = still_busy;
    }
}

void Routers::visit(int router) {
    router_index_ = router;
    router_ = &fabric_.routers[router];
    lanes_ = fabric_.lanes.data() + fabric_.lane_index(router_->first_port, 0);
}

void Routers::take_arrivals(int tile) {
    const int first_port = tile_->first_port;
    fabric_.collect(&Part::credits, part_, tile,
                    [&](const CreditArrival& credit) { credits_.refund(credit.port, credit.vc); });
    fabric_.collect(&Part::flits, part_, tile, [&](const FlitArrival& arrival) {
        Lane& lane = fabric_.lanes[fabric_.lane_index(arrival.port, arrival.flit.vc)];
        woken_ports_.insert_if(lane.flits == 0, arrival.port - first_port);
        woken_vcs_[arrival.port - first_port] = arrival.flit.vc;
        store(lane, arrival.flit);
    });
    // Lanes join the lists by ascending input, in whatever order their flits were sent.
    woken_ports_.drain([&](int place) {
        const int port = first_port + place;
        visit(fabric_.inlets[port].router);
        tile_->busy_routers |= std::uint64_t{1} << (router_index_ - tile_->first_router);
        const LaneIndex index = (port - router_->first_port) * settings_.vcs + woken_vcs_[place];
        Lane& lane = lanes_[index];
        if (lane.state == Lane::State::active) {
            router_->switch_allocation.waiting.push(lanes_, index);
        } else if (lane.state == Lane::State::idle) {
            begin_packet(index, lane);
        } else {
            router_->routing.waiting.push(lanes_, index);
        }
    });
}

void Routers::store(Lane& lane, const Flit& flit) {
    if (tile_->free_slot == no_slot) [[unlikely]] {
        tile_->free_slot = tile_->slots.size();
        tile_->slots.emplace_back();
    }
    const std::uint32_t index = tile_->free_slot;
    Slot* slots = tile_->slots.data();
    Slot& slot = slots[index];
    tile_->free_slot = slot.next;
    slot.flit = flit;
    *(lane.flits == 0 ? &lane.front : &slots[lane.back].next) = index;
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
    Slot& slot = tile_->slots[lane.front];
    const std::uint32_t next = std::exchange(slot.next, tile_->free_slot);
    tile_->free_slot = std::exchange(lane.front, next);
    --lane.flits;
    return slot.flit;
}

std::int32_t Routers::priority_of(const Lane& lane) const {
    if (settings_.priority == Priority::none) return 0;
    if (settings_.priority == Priority::queue_length) return lane.flits;
    const Slot* slot = &tile_->slots[lane.front];
    std::int32_t priority = slot->priority;
    for (int behind = settings_.donates_priority ? lane.flits - 1 : 0; behind > 0; --behind) {
        slot = &tile_->slots[slot->next];
        priority = std::max(priority, slot->priority);
    }
    return priority;
}

/// Returns the first lane of the batch that is to be committed in this step.
template <class List, class Decide>
LaneIndex Routers::advance(Stage<List>& stage, int delay, const Decide& decide) {
    if (delay <= 1) {
        const LaneIndex first = stage.waiting.take();
        if (first != none) decide(first);
        return first;
    }
    if (stage.batch == none) {
        stage.batch = stage.waiting.take();
        stage.due = now_.cycle + delay - 1;
        if (stage.batch != none) decide(stage.batch);
        return none;
    }
    // In BookSim an allocator runs even now, which moves some of them on.
    decide(none);
    return static_cast<std::int16_t>(now_.cycle - stage.due) < 0 ? none
                                                                 : std::exchange(stage.batch, none);
}

void Routers::step() {
    Router& router = *router_;
    const LaneIndex routed =
        advance(router.routing, settings_.routing_delay, [](LaneIndex /*first*/) {});
    const LaneIndex allocated = advance(router.vc_allocation, settings_.vc_delay,
                                        [&](LaneIndex first) { decide_vcs(first); });
    const LaneIndex switched = advance(router.switch_allocation, settings_.switch_delay,
                                       [&](LaneIndex first) { decide_switch(first); });
    const LaneIndex holding = router.holding.take();
    SwitchList::for_each(lanes_, holding, [&](LaneIndex /*index*/, Lane& lane) {
        lane.granted_port =
            has_credit(lane) && has_output_room(lane.out_port) ? lane.out_port : none;
    });
    if (settings_.speculates || settings_.switch_delay > 1) {
        SwitchList::for_each(lanes_, switched, [&](LaneIndex /*index*/, Lane& lane) {
            check_grant(lane, allocated != none);
        });
    }

    VcList::for_each(lanes_, routed, [&](LaneIndex index, Lane& lane) {
        if (lane.state == Lane::State::routing) return route(index, lane);
        discard(index, lane);
    });
    VcList::for_each(lanes_, allocated,
                     [&](LaneIndex index, Lane& lane) { commit_vc(index, lane); });
    SwitchList::for_each(lanes_, holding,
                         [&](LaneIndex index, Lane& lane) { commit_held(index, lane); });
    SwitchList::for_each(lanes_, switched,
                         [&](LaneIndex index, Lane& lane) { commit_switch(index, lane); });
}

void Routers::hold_auction(Allocator& allocator, Matrix matrix, std::size_t memory, BidList& bids) {
    allocator.allocate({matrix, bids.all(), fabric_.allocator_memory.data() + memory,
                        fabric_.stream_of_router(router_index_)});
}

/// A head has come to the front of its lane.
void Routers::begin_packet(LaneIndex index, Lane& lane) {
    if (!fabric_.lane_owners.empty())
        fabric_.lane_owners[&lane - fabric_.lanes.data()] = front_of(lane).packet;
    if (settings_.routing_delay > 0) {
        lane.state = Lane::State::routing;
        router_->routing.waiting.push(lanes_, index);
    } else if (routes_ahead_) {
        const PacketSlot packet = front_of(lane).packet;
        std::span choices(fabric_.packets.choices(packet), fabric_.packets[packet].choices);
        // A link may have died since.
        if (fabric_.health)
            choices = choices.first(keep_live(*fabric_.health, router_->number, choices));
        adopt_route(index, lane, choices);
        if (settings_.queues_by_next_output && !choices.empty()) split_by_next_output(lane);
    } else {
        route(index, lane);
    }
}

void Routers::route(LaneIndex index, Lane& lane) {
    Flit& head = front_of(lane);
    Choice* choices = choices_.size() == 1 ? &lane.choice : fabric_.packets.choices(head.packet);
    const int count = fabric_.route(head, router_->first_port + lane.input,
                                    fabric_.stream_of_router(router_index_), choices, part_);
    adopt_route(index, lane, std::span(choices, count));
}

/// Several `choices` must be those that are stored with the packet.
void Routers::adopt_route(LaneIndex index, Lane& lane, std::span<Choice> choices) {
    if (choices.empty()) {
        lane.state = Lane::State::discarding;
        router_->routing.waiting.push(lanes_, index);
        return;
    }
    if (choices.data() != &lane.choice) lane.choice = choices.front();
    lane.choices = choices.size();
    lane.out_port = none;
    lane.state = Lane::State::allocating;
    if (settings_.speculates) router_->switch_allocation.waiting.push(lanes_, index);
    if (vc_allocator_) router_->vc_allocation.waiting.push(lanes_, index);
}

/// Finds the route at the next router now, and asks only for the channels that queue for its port.
void Routers::split_by_next_output(Lane& lane) {
    const int next_port = fabric_.outlets[router_->first_port + lane.choice.port].target;
    if (fabric_.is_node_port(next_port)) return;
    Flit& head = front_of(lane);
    Choice* next = fabric_.packets.choices(head.packet);
    const int count =
        fabric_.route(head, next_port, fabric_.stream_of_router(router_index_), next, part_);
    fabric_.packets[head.packet].choices = count;
    if (count == 0) return;
    const VcRange vcs =
        next->vcs().share(next->port, fabric_.routers[fabric_.inlets[next_port].router].ports);
    lane.choice.first_vc = next->first_vc = vcs.first;
    lane.choice.last_vc = next->last_vc = vcs.last;
}

/// Drops the flits that a packet without a route has here.
void Routers::discard(LaneIndex index, Lane& lane) {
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
    const int port = router_->first_port + lane.input;
    const Inlet& inlet = fabric_.inlets[port];
    const Cycle departure =
        fabric_.timetable ? fabric_.timetable->send_credit(port, now_) : now_.cycle;
    part_.credits.post(departure + inlet.delay, inlet.tile, {inlet.origin, lane.vc});
}

/// Sends the front flit on, and returns whether another of its packet waits.
bool Routers::forward(LaneIndex index, Lane& lane) {
    const int port = router_->first_port + lane.out_port;
    Outlet& outlet = fabric_.outlets[port];
    Flit flit = pop(lane);
    ++flit.hops;
    flit.vc = lane.out_vc;
    if (routes_ahead_ && flit.is_head() && !fabric_.is_node_port(outlet.target) &&
        !settings_.queues_by_next_output) {
        fabric_.packets[flit.packet].choices =
            fabric_.route(flit, outlet.target, fabric_.stream_of_router(router_index_),
                          fabric_.packets.choices(flit.packet), part_);
    }
    credits_.spend(port, flit.vc, flit.is_tail());
    const Cycle departure = fabric_.timetable
                                ? fabric_.timetable->send_flit(router_index_, port, now_)
                                : now_.cycle + settings_.crossbar_delay;
    part_.flits.post(departure + outlet.delay, outlet.tile, {flit, outlet.target});
    ++outlet.flits;
    ++part_.accounts.flit_hops;
    return_credit(lane);

    if (!flit.is_tail()) return lane.flits > 0;
    lane.state = Lane::State::idle;
    if (lane.flits > 0) begin_packet(index, lane);
    return false;
}

}  // namespace whorl::network
