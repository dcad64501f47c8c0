#include "network/engine/fabric.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "core/archive.h"
#include "device/capacity.h"
#include "network/engine/packet_roll.h"
#include "network/limits.h"

namespace whorl::network {
namespace {

/// So many ports' state, with their flits, stays in a core's own cache.
constexpr int ports_per_tile = 512;

int tile_shift_for(const Model& model) {
    // A tile takes all its arrivals before its first router steps, which these would notice.
    const RouterSettings& settings = model.router;
    if (model.routes_ahead() && model.routing.senses_en_route) return 0;
    if (settings.queues_by_next_output && !model.routing.is_fixed) return 0;
    const int widest = std::max({settings.vcs, settings.input_speedup, settings.output_speedup});
    const int ports = std::min(ports_per_tile, most_vcs_of_router / widest);
    return static_cast<int>(std::bit_width<unsigned>(
               std::clamp(ports / model.wiring().most_ports(), 1, most_routers_of_tile))) -
           1;
}

bool can_join_routers(const Model& model) {
    const RouterSettings& settings = model.router;
    const auto can_join = [](const AllocatorMaker& maker) {
        return !maker || maker({})->can_join_routers();
    };
    const bool has_batches =
        std::max({settings.routing_delay, settings.vc_delay, settings.switch_delay}) > 1;
    // A router takes all its steps of a cycle, with their draws, before the next one does.
    const bool mixes_draws = settings.internal_speedup > 1 && model.routes_from_shared_stream();
    return can_join(settings.vc_allocator) && can_join(settings.switch_allocator) &&
           !settings.speculative_allocator && !has_batches && !mixes_draws;
}

int horizon_of(const Model& model) {
    const RouterSettings& settings = model.router;
    int latency = 1;
    for (int port = 0; port < model.wiring().ports(); ++port)
        latency = std::max(latency, model.wiring().target(port).latency);
    // Whatever queues up holds a slot.
    const int queueing = Timetable::is_needed(settings)
                             ? StepClock::longest_crossing(settings) + settings.buffers.slots
                             : 0;
    return latency + 1 + std::max(settings.crossbar_delay, settings.credit_delay) + queueing;
}

std::vector<int> round_trips_of(const Model& model) {
    const Wiring& wiring = model.wiring();
    const RouterSettings& settings = model.router;
    const int turn = 1 + settings.decision_delay();
    std::vector<int> cycles;
    for (int port = 0; port < model.subnets * wiring.ports(); ++port) {
        const int wired = port % wiring.ports();
        const End& end = wiring.target(wired);
        const auto hides = model.topology.hides_latency;
        const bool is_hidden = hides != nullptr && end.is_router() &&
                               hides(wiring.router_of(wired), wiring.router_of(end.index));
        cycles.push_back(turn + 2 * (is_hidden ? 1 : end.latency) + settings.crossbar_delay +
                         settings.credit_delay);
    }
    for (int port = 0; port < model.subnets * wiring.nodes(); ++port) {
        cycles.push_back(turn + 2 * wiring.origin(wiring.entry(port % wiring.nodes())).latency);
    }
    return cycles;
}

void require_memory(const Model& model, double bytes) {
    device::require_host_room(bytes,
                              fmt::format("a network of {} routers", model.wiring().routers()));
}

/// Checks the room for all that is counted in ports, and returns those of the routers.
int checked_router_ports(const Model& model) {
    const Wiring& wiring = model.wiring();
    const double of_port = sizeof(Outlet) + sizeof(Inlet) +
                           model.router.vcs * (sizeof(Lane) + STAGES * sizeof(LaneIndex)) +
                           Credits::bytes_per_port(model.router);
    const double of_source = sizeof(Packet) + 2 * sizeof(NodeCounts);
    require_memory(model, of_port * model.subnets * (wiring.ports() + wiring.nodes()) +
                              of_source * wiring.nodes() * model.classes);
    return model.subnets * wiring.ports();
}

void add_routers(Fabric& fabric) {
    const Wiring& wiring = fabric.model.wiring();
    fabric.lanes.reserve(fabric.lane_index(fabric.router_ports, 0));
    for (int router = 0; router < fabric.model.subnets * wiring.routers(); ++router) {
        const int number = router % wiring.routers();
        const int first_port =
            router / wiring.routers() * wiring.ports() + wiring.port({number, 0});
        const int ports = wiring.ports_of(number);
        fabric.routers.push_back({first_port, ports, number});
        if (router % (1 << fabric.tile_shift) == 0)
            fabric.tiles.emplace_back().first_block = static_cast<int>(fabric.blocks.size());
        if (router % (1 << fabric.block_shift) == 0)
            fabric.blocks.push_back(
                {.queues = {}, .first_router = router, .first_port = first_port});
        Block& block = fabric.blocks.back();
        Lane lane;
        lane.router = router - block.first_router;
        lane.first_port = block.ports;
        block.ports += ports;
        for (lane.input = lane.first_port; lane.input < block.ports; ++lane.input) {
            for (lane.vc = 0; lane.vc < fabric.settings.vcs; ++lane.vc)
                fabric.lanes.push_back(lane);
        }
    }
}

void furnish_blocks(Fabric& fabric) {
    fabric.queued_lanes.resize(STAGES * (fabric.lanes.size() + fabric.blocks.size()));
    LaneIndex* room = fabric.queued_lanes.data();
    for (Block& block : fabric.blocks) {
        for (Queue& queue : block.queues)
            queue.lanes = std::exchange(room, room + fabric.lane_index(block.ports, 1));
    }
    std::size_t words = 0;
    const auto reserve = [&](const AllocatorMaker& maker, std::size_t Block::*memory,
                             Matrix (Fabric::*matrix_of)(int) const) {
        if (!maker) return;
        const auto allocator = maker({});
        for (Block& block : fabric.blocks) {
            block.*memory = words;
            words += allocator->memory_size((fabric.*matrix_of)(block.ports));
        }
    };
    reserve(fabric.settings.vc_allocator, &Block::vc_memory, &Fabric::vc_matrix);
    reserve(fabric.settings.switch_allocator, &Block::switch_memory, &Fabric::switch_matrix);
    reserve(fabric.settings.speculative_allocator, &Block::speculative_memory,
            &Fabric::switch_matrix);
    require_memory(fabric.model, 1.0 * words * sizeof(std::uint16_t));
    fabric.allocator_memory.resize(words);
}

void divide_into_parts(Fabric& fabric, int parts) {
    const auto tiles = static_cast<int>(fabric.tiles.size());
    fabric.postcodes = {horizon_of(fabric.model), tiles + parts};
    require_memory(fabric.model, 2 * Mail<FlitArrival>::bytes(fabric.postcodes) * parts);
    const auto share = [parts](int count, int part) {
        return static_cast<int>(std::int64_t{count} * part / parts);
    };
    for (int number = 0; number < parts; ++number) {
        Part& part = fabric.parts.emplace_back(fabric.postcodes, fabric.model.classes);
        part.first_tile = share(tiles, number);
        part.end_tile = share(tiles, number + 1);
        part.first_node = share(fabric.nodes(), number);
        part.end_node = share(fabric.nodes(), number + 1);
        part.node_tile = tiles + number;
    }
}

void lay_channels(Fabric& fabric) {
    const Wiring& wiring = fabric.model.wiring();
    const int all_ports = fabric.port_of_node(fabric.model.subnets, 0);
    fabric.outlets.resize(all_ports);
    fabric.inlets.resize(all_ports);
    for (int router = 0; router < std::ssize(fabric.routers); ++router) {
        const Router& own = fabric.routers[router];
        for (Inlet& inlet : std::span(fabric.inlets).subspan(own.first_port, own.ports))
            inlet.router = router;
    }
    const auto lay = [&](int from, int to, int latency) {
        fabric.outlets[from] = {to, fabric.postcodes.of(latency + 1, fabric.tile_of_port(to))};
        const int credit_delay = fabric.is_node_port(from) ? 0 : fabric.settings.credit_delay;
        fabric.inlets[to] = {
            from, fabric.postcodes.of(latency + 1 + credit_delay, fabric.tile_of_port(from)),
            fabric.inlets[to].router};
    };
    for (int subnet = 0; subnet < fabric.model.subnets; ++subnet) {
        const int first = subnet * wiring.ports();
        for (int port = 0; port < wiring.ports(); ++port) {
            const End& target = wiring.target(port);
            const End& origin = wiring.origin(port);
            if (target.is_router()) lay(first + port, first + target.index, target.latency);
            if (target.is_node())
                lay(first + port, fabric.port_of_node(subnet, target.index), target.latency);
            if (origin.is_node())
                lay(fabric.port_of_node(subnet, origin.index), first + port, origin.latency);
        }
    }
}

/// What is on the links, by the cycle and then the port of its arrival.
template <class Arrival, class KeepLoad>
void keep_mail(Fabric& fabric, Mail<Arrival> Part::*mail, Tape& tape, const KeepLoad& keep_load) {
    std::vector<std::pair<int, Arrival>> under_way;
    for (int delay = 0; delay < fabric.postcodes.cycles_ahead(); ++delay) {
        const std::ptrdiff_t earlier = std::ssize(under_way);
        for (const Part& part : fabric.parts) {
            for (int tile = 0; tile <= fabric.parts.back().node_tile; ++tile) {
                for (const Arrival& arrival :
                     (part.*mail).due(fabric.postcodes.of(fabric.now + delay, tile)))
                    under_way.emplace_back(delay, arrival);
            }
        }
        std::stable_sort(
            under_way.begin() + earlier, under_way.end(),
            [](const auto& a, const auto& b) { return a.second.port < b.second.port; });
    }
    under_way.resize(tape.pass(under_way.size()));
    for (auto& [delay, arrival] : under_way) {
        tape(delay, arrival.port);
        keep_load(arrival);
        if (!tape.is_reading()) continue;
        const int tile = fabric.tile_of_port(arrival.port);
        (fabric.parts.front().*mail).post(fabric.postcodes.of(fabric.now + delay, tile)) = arrival;
    }
}

}  // namespace

[[gnu::noinline]] void Tile::add_slots(std::size_t needed) {
    const std::size_t known = slots.size();
    slots.reserve(known + std::max(needed, known / 4));
    slots.resize(slots.capacity());
    free_slots.resize(slots.size());
    for (std::size_t slot = slots.size(); slot-- > known;) free_slots[free_count++] = slot;
}

int most_parts(const Model& model) {
    const int tiles = model.subnets * model.wiring().routers() >> tile_shift_for(model);
    return model.can_use_threads() ? std::max(tiles, 1) : 1;
}

Fabric::Fabric(const Model& the_model, int threads)
    : model(the_model),
      settings(model.router),
      clock(settings),
      router_ports(checked_router_ports(model)),
      tile_shift(tile_shift_for(model)),
      block_shift(can_join_routers(model) ? tile_shift : 0),
      credits(settings, round_trips_of(model), now),
      packets(model.routing.most_choices),
      node_counts(static_cast<std::size_t>(nodes()) * model.classes) {
    add_routers(*this);
    furnish_blocks(*this);
    divide_into_parts(*this, std::min(threads, most_parts(model)));
    lay_channels(*this);

    const auto per_port = [this](int count) {
        return static_cast<std::size_t>(router_ports) * count;
    };
    first_vcs.resize(per_port(settings.input_speedup));
    if (settings.holds_switch) {
        held_rows.resize(per_port(settings.input_speedup));
        held_columns.resize(per_port(settings.output_speedup));
    }
    if (!settings.vc_allocator) piggyback_turns.assign(per_port(model.classes), settings.vcs - 1);
    if (model.faults.strikes_during_run()) lane_owners.resize(lanes.size());
    if (Timetable::is_needed(settings))
        timetable.emplace(settings, clock, routers.size(), router_ports);

    if (model.has_stream_per_node) {
        for (std::size_t stream = 0; stream < nodes() + routers.size(); ++stream) {
            own_streams.push_back(Random::first_state(model.seed, stream));
        }
    } else {
        shared_streams.seed(model.seed);
    }
}

int Fabric::tile_of_port(int port) const {
    if (!is_node_port(port)) return inlets[port].router >> tile_shift;
    return std::ranges::upper_bound(parts, socket_of(port).port, {}, &Part::end_node)->node_tile;
}

[[gnu::flatten]] int Fabric::route(Flit& head, int port, Random random, Choice* choices,
                                   Part& part) {
    const Inlet& inlet = inlets[port];
    const Router& router = routers[inlet.router];
    if (health && head.hops >= most_hops(model.wiring())) return 0;
    Hop hop(packets[head.packet].waypoint, random);
    hop.router = router.number;
    hop.input = port - router.first_port;
    hop.vc = head.vc;
    hop.from_node = is_node_port(inlet.origin);
    hop.destination = static_cast<int>(head.destination);
    hop.vcs = model.vcs_of_kind[head.kind()];
    hop.phase = static_cast<int>(head.phase);
    hop.choices = choices;
    hop.credits = &credits;
    hop.first_port = router.first_port;
    hop.health = health ? &*health : nullptr;
    find_route(model.routing, hop);
    head.phase = hop.phase;
    part.accounts.met_defect |= hop.met_defect;
    return hop.offered;
}

void Fabric::discard_mail(Part& part) const {
    for (int tile = 0; tile <= parts.back().node_tile; ++tile) {
        part.flits.discard(postcodes.of(now - 1, tile));
        part.credits.discard(postcodes.of(now - 1, tile));
    }
}

void Fabric::end(PacketSlot slot, Fate fate, Part& part) {
    Packet& packet = packets[slot];
    const int missing = packet.size - packet.arrived;
    part.in_flight[packet.traffic_class].add(packet, -missing);
    part.accounts.ended_flits += missing;
    ++part.accounts.ended[static_cast<std::size_t>(fate)];
    packet.fate = fate;
    if (keeps_outcomes) part.outcomes.push_back(packet);
    part.stock.push_back(slot);
}

void Fabric::keep(Archive& archive) {
    archive("cycle", now)("clock", clock);
    archive("counts_rates", counts_rates)("measures_unmarked", measures_unmarked);
    if (!model.has_stream_per_node) archive("streams", shared_streams);
}

void Fabric::keep_bulk(Tapes& tapes, PacketRoll& roll) {
    Tape& links = tapes["links"];
    keep_mail(*this, &Part::flits, links,
              [&](FlitArrival& one) { roll.keep_flit(links, one.flit); });
    keep_mail(*this, &Part::credits, links, [&](CreditArrival& one) { links(one.vc); });
    for (Outlet& outlet : outlets) links(outlet.flits);
    tapes["credits"](credits);
    tapes["switches"](first_vcs, held_rows, held_columns, piggyback_turns);
    if (timetable) tapes["timetable"](*timetable);
    tapes["streams"](own_streams);
    tapes["counts"](node_counts, pair_counts);
}

}  // namespace whorl::network
