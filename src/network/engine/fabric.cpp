#include "network/engine/fabric.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "device/capacity.h"

namespace whorl::network {
namespace {

/// So many ports' state, with their flits, stays in a core's own cache.
constexpr int ports_per_tile = 512;

int tile_shift_for(const Model& model) {
    if (model.routers_see_each_other()) return 0;
    return static_cast<int>(std::bit_width<unsigned>(
               std::clamp(ports_per_tile / model.wiring().most_ports(), 1, 64))) -
           1;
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
        cycles.push_back(turn + 2 * wiring.target(port % wiring.ports()).latency +
                         settings.crossbar_delay + settings.credit_delay);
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
    const double of_port = sizeof(Outlet) + sizeof(Inlet) + model.router.vcs * sizeof(Lane) +
                           Credits::bytes_per_port(model.router);
    const double of_source = sizeof(Packet) + 2 * sizeof(NodeCounts);
    require_memory(model, of_port * model.subnets * (wiring.ports() + wiring.nodes()) +
                              of_source * wiring.nodes() * model.classes);
    return model.subnets * wiring.ports();
}

void add_routers(Fabric& fabric) {
    const Wiring& wiring = fabric.model.wiring();
    const RouterSettings& settings = fabric.settings;
    std::size_t words = 0;
    const auto reserve = [&](const AllocatorMaker& maker, std::size_t Router::*memory,
                             Matrix (Fabric::*matrix_of)(int) const) {
        if (!maker) return;
        const auto allocator = maker({});
        for (Router& router : fabric.routers) {
            router.*memory = words;
            words += allocator->memory_size((fabric.*matrix_of)(router.ports));
        }
    };
    for (int subnet = 0; subnet < fabric.model.subnets; ++subnet) {
        for (int number = 0; number < wiring.routers(); ++number) {
            Router& router = fabric.routers.emplace_back();
            router.first_port = subnet * wiring.ports() + wiring.port({number, 0});
            router.ports = wiring.ports_of(number);
            router.number = number;
        }
    }
    reserve(settings.vc_allocator, &Router::vc_memory, &Fabric::vc_matrix);
    reserve(settings.switch_allocator, &Router::switch_memory, &Fabric::switch_matrix);
    reserve(settings.speculative_allocator, &Router::speculative_memory, &Fabric::switch_matrix);
    require_memory(fabric.model, 1.0 * words * sizeof(std::uint16_t));
    fabric.allocator_memory.resize(words);

    fabric.lanes.reserve(fabric.lane_index(fabric.router_ports, 0));
    for (const Router& router : fabric.routers) {
        for (int input = 0; input < router.ports; ++input) {
            for (int vc = 0; vc < settings.vcs; ++vc) {
                Lane& lane = fabric.lanes.emplace_back();
                lane.input = input;
                lane.vc = vc;
            }
        }
    }
}

void divide_into_parts(Fabric& fabric, int parts) {
    for (int first = 0; first < std::ssize(fabric.routers); first += 1 << fabric.tile_shift) {
        Tile& tile = fabric.tiles.emplace_back();
        tile.first_router = first;
        tile.first_port = fabric.routers[first].first_port;
    }
    const auto tiles = static_cast<int>(fabric.tiles.size());
    const int horizon = horizon_of(fabric.model);
    require_memory(fabric.model, 2 * Mail<FlitArrival>::bytes(horizon, tiles + parts) * parts);
    const auto share = [parts](int count, int part) {
        return static_cast<int>(std::int64_t{count} * part / parts);
    };
    for (int number = 0; number < parts; ++number) {
        Part& part = fabric.parts.emplace_back(horizon, tiles + parts, fabric.model.classes);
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
    const auto tile_of_port = [&](int port) {
        if (!fabric.is_node_port(port)) return fabric.inlets[port].router >> fabric.tile_shift;
        const int node = fabric.socket_of(port).port;
        return std::ranges::upper_bound(fabric.parts, node, {}, &Part::end_node)->node_tile;
    };
    const auto lay = [&](int from, int to, int latency) {
        fabric.outlets[from] = {to, tile_of_port(to), latency + 1};
        const int credit_delay = fabric.is_node_port(from) ? 0 : fabric.settings.credit_delay;
        fabric.inlets[to] = {from, tile_of_port(from), latency + 1 + credit_delay,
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

}  // namespace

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
      credits(settings, round_trips_of(model), now),
      packets(model.routing.most_choices),
      node_counts(static_cast<std::size_t>(nodes()) * model.classes) {
    add_routers(*this);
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

int Fabric::route(Flit& head, int port, Random random, Choice* choices, Part& part) {
    const Inlet& inlet = inlets[port];
    const Router& router = routers[inlet.router];
    if (health && head.hops >= most_hops(model.wiring())) return 0;
    Hop hop{.router = router.number,
            .input = port - router.first_port,
            .vc = head.vc,
            .from_node = is_node_port(inlet.origin),
            .destination = static_cast<int>(head.destination),
            .vcs = model.vcs_of_kind[head.kind()],
            .phase = static_cast<int>(head.phase),
            .waypoint = packets[head.packet].waypoint,
            .random = random,
            .choices = choices,
            .credits = &credits,
            .first_port = router.first_port,
            .health = health ? &*health : nullptr};
    find_route(model.routing, hop);
    head.phase = hop.phase;
    part.accounts.met_defect |= hop.met_defect;
    return hop.offered;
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

}  // namespace whorl::network
