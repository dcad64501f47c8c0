#include "plan/machine.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

#include "core/text.h"
#include "network/reach.h"
#include "network/traffic/playback.h"
#include "network/watchdog.h"

namespace whorl::plan {
namespace {

constexpr int packet_flits = 4;
constexpr int router_cycles = 2;
constexpr std::size_t busiest_listed = 3;

/// A flit here stands for kilobytes, so the file's delays and buffers, which are of a few bytes'
/// time, would count a thousandfold. These let every link run at its full rate.
Input with_quick_routers(Input input) {
    for (const auto& [key, value] : std::initializer_list<Override>{{"routing_delay", "0"},
                                                                    {"vc_alloc_delay", "1"},
                                                                    {"sw_alloc_delay", "1"},
                                                                    {"speculative", "1"},
                                                                    {"st_prepare_delay", "0"},
                                                                    {"st_final_delay", "1"},
                                                                    {"credit_delay", "0"},
                                                                    {"wait_for_tail_credit", "0"},
                                                                    {"buffer_policy", "private"},
                                                                    {"buf_size", "-1"},
                                                                    {"vc_buf_size", "16"},
                                                                    {"internal_speedup", "1"},
                                                                    {"random_streams", "per_node"},
                                                                    {"classes", "1"}}) {
        input.overrides.push_back({key, value});
    }
    return input;
}

/// All that will die is dead from the start.
network::Model model_of(const network::Config& config, bool with_faults) {
    network::Model model = network::read_model(config, {});
    model.topology.wiring.shorten_channels();
    model.seed = config.seed("seed");
    if (!with_faults) model.faults.faults.clear();
    for (network::Fault& fault : model.faults.faults) fault.cycle = 0;
    return model;
}

/// A message for each packet. A node's transfers take turns, so that they all end together.
struct Packets {
    Packets(std::span<const Transfer> transfers, double flit_bytes, const std::vector<int>& nodes) {
        std::vector<std::tuple<double, std::size_t, std::int64_t>> turns;
        for (std::size_t n = 0; n < transfers.size(); ++n) {
            const std::int64_t flits =
                std::max<std::int64_t>(std::llround(transfers[n].bytes / flit_bytes), 1);
            for (std::int64_t sent = 0; sent < flits; sent += packet_flits) {
                turns.emplace_back((static_cast<double>(sent) + 0.5) / static_cast<double>(flits),
                                   n, std::min<std::int64_t>(flits - sent, packet_flits));
            }
        }
        std::ranges::sort(turns);
        for (const auto& [turn, n, flits] : turns) {
            trace.messages.push_back(
                {0, nodes[transfers[n].source], nodes[transfers[n].destination], flits});
            transfer_of.push_back(n);
        }
    }

    network::Trace trace;
    std::vector<std::size_t> transfer_of;
};

std::vector<Delivery::Load> busiest_links(const network::Engine& engine, double flit_bytes) {
    const std::vector<std::uint32_t> flits = engine.flits_by_port();
    std::vector<int> ports(engine.fabric().router_ports);
    std::iota(ports.begin(), ports.end(), 0);
    std::ranges::stable_sort(ports, std::greater(), [&](int port) { return flits[port]; });
    std::vector<Delivery::Load> loads;
    for (const int port : std::span(ports).first(std::min(ports.size(), busiest_listed))) {
        if (flits[port] > 0)
            loads.push_back({engine.fabric().model.wiring().describe(engine.fabric().wired(port)),
                             flits[port] * flit_bytes});
    }
    return loads;
}

}  // namespace

Machine::Machine(const Input& input, const Warn& warn)
    : name(input.name), config_(with_quick_routers(input), warn) {
    ranks_per_node = config_["ranks_per_node"].integer(1);
    link_bandwidth = 1e9 * config_["link_bandwidth"].real(1e-9, 1e9);
    node_bandwidth = 1e9 * config_["node_bandwidth"].real(1e-9, 1e9);
    link_latency = 1e-6 * config_["link_latency"].real(0, 1e9);
    node_latency = 1e-6 * config_["node_latency"].real(0, 1e9);

    const network::Model model = model_of(config_, true);
    const network::Wiring& wiring = model.wiring();
    const network::Reach reach(model);
    has_faults_ = !model.faults.faults.empty();
    for (int node = 0; node < wiring.nodes(); ++node) {
        if (std::ranges::binary_search(reach.dead_routers, wiring.router_of(wiring.entry(node))))
            continue;
        if (std::ranges::count(reach.cut_off_nodes, node) > 0)
            throw InputError(
                located({name}, "the network is in pieces: " + reach.describe(model).front()));
        living_.push_back(node);
    }
}

Delivery Machine::deliver(std::span<const Transfer> transfers, int flits, bool with_faults) const {
    Delivery delivery{std::vector<Delivery::Arrival>(transfers.size()), {}};
    if (transfers.empty()) return delivery;
    std::vector<double> sent(living_.size());
    for (const Transfer& transfer : transfers) sent[transfer.source] += transfer.bytes;
    const double flit_bytes = std::ranges::max(sent) / flits;
    const Packets packets(transfers, flit_bytes, living_);

    const network::Model model = model_of(config_, with_faults);
    network::Engine engine(model,
                           std::min(network::most_parts(model), device::cpu::default_threads()));
    engine.keep_outcomes();
    network::Playback playback(engine, packets.trace, {1, packet_flits});
    for (network::Watchdog watchdog; playback.fraction_done() < 1;) {
        engine.run_cycle(playback);
        for (const network::Packet& packet : engine.outcomes()) {
            if (packet.fate != network::Fate::delivered) {
                throw InputError(located(
                    {name},
                    fmt::format("{} finds no way from node {} to node {} past the faults; "
                                "routing_function = fault_adaptive takes any way that is left",
                                model.routing_name, packet.source, packet.destination)));
            }
            playback.learn(packet);
            // The way's own cycles give place to its physical latency.
            const int links = packet.hops + 1;
            const auto cycles = static_cast<double>(engine.now() - 1 - links -
                                                    std::int64_t{router_cycles} * packet.hops);
            Delivery::Arrival& arrival = delivery.arrivals[packets.transfer_of[packet.payload]];
            arrival = {std::max(arrival.links, links),
                       std::max(arrival.bytes_until, cycles * flit_bytes)};
        }
        if (const auto deadlock =
                network::Watchdog::is_due(engine) ? watchdog.look(engine) : std::nullopt)
            throw Error("deadlock", located({name}, trimmed(deadlock->describe(engine.fabric()))));
    }
    delivery.busiest = busiest_links(engine, flit_bytes);
    return delivery;
}

}  // namespace whorl::plan
