// Any network, from a file, with shortest paths by latency.
#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <queue>

#include "device/capacity.h"
#include "network/topologies/anynet_file.h"
#include "network/topology.h"

namespace whorl::network {
namespace anynet {
namespace {

using Listing = std::vector<ListedRouter>;

constexpr std::uint16_t no_port = UINT16_MAX;

struct Table {
    std::vector<Socket> exits;                      ///< of each node
    std::vector<std::vector<std::uint16_t>> ports;  ///< from each router towards each router
};

/// Outputs lead to the nodes, then to the routers, in ascending order. So do the inputs, as every
/// link has one each way.
Wiring wire(const Listing& listing, int nodes) {
    Wiring wiring(nodes);
    std::vector<int> inputs;
    for (const ListedRouter& router : listing) {
        wiring.add_routers(1, static_cast<int>(router.nodes.size() + router.routers.size()));
        inputs.push_back(static_cast<int>(router.nodes.size()));
    }
    for (int router = 0; router < wiring.routers(); ++router) {
        int port = 0;
        for (const auto& [node, latency] : listing[router].nodes)
            wiring.attach(node, {router, port++}, latency);
        for (const auto& [to, latency] : listing[router].routers)
            wiring.connect({router, port++}, {to, inputs[to]++}, latency);
    }
    return wiring;
}

/// Dijkstra's search. Of routers equally far the lowest comes first, and the first path found
/// stays.
std::vector<std::uint16_t> first_ports_from(const Wiring& wiring, int start) {
    using Reached = std::pair<std::int64_t, int>;
    std::vector<std::uint16_t> ports(wiring.routers(), no_port);
    std::vector<std::int64_t> distances(wiring.routers(), std::numeric_limits<std::int64_t>::max());
    std::priority_queue<Reached, std::vector<Reached>, std::greater<>> front;
    front.emplace(distances[start] = 0, start);
    while (!front.empty()) {
        const auto [distance, router] = front.top();
        front.pop();
        for (int port = 0; distance == distances[router] && port < wiring.ports_of(router);
             ++port) {
            const End& end = wiring.target(wiring.port({router, port}));
            if (!end.is_router()) continue;
            const int next = wiring.router_of(end.index);
            if (distance + end.latency >= distances[next]) continue;
            front.emplace(distances[next] = distance + end.latency, next);
            ports[next] = router == start ? port : ports[router];
        }
    }
    return ports;
}

void shortest_path(const Table& table, Hop& hop) {
    const Socket exit = table.exits[hop.destination];
    const int port = hop.router == exit.router ? exit.port : table.ports[hop.router][exit.router];
    if (port != no_port) hop.offer(port, hop.vcs);
}

std::string banner(const Listing& listing, const Table& table) {
    std::string nodes;
    for (std::size_t node = 0; node < table.exits.size(); ++node) {
        nodes += fmt::format("Node {}\tRouter {}\n", node, table.exits[node].router);
    }
    std::string listed_nodes;
    std::string listed_routers;
    std::string node_ports;
    std::string router_ports;
    int links = 0;
    for (std::size_t number = 0; number < listing.size(); ++number) {
        const ListedRouter& router = listing[number];
        listed_nodes += fmt::format("Router {}\n", number);
        listed_routers += fmt::format("Router {}\n", number);
        node_ports += fmt::format("router {} radix {}\n", number,
                                  router.nodes.size() + router.routers.size());
        router_ports += fmt::format("router {}\n", number);
        int port = 0;
        for (const auto& [node, latency] : router.nodes) {
            listed_nodes += fmt::format("\t Node {} lat {}\n", node, latency);
            node_ports += fmt::format("\t connected to node {} at outport {} lat {}\n", node,
                                      port++, latency);
        }
        if (router.routers.empty()) {
            listed_routers +=
                fmt::format("Caution Router {} is not connected to any other Router\n\n", number);
        }
        for (const auto& [other, latency] : router.routers) {
            listed_routers += fmt::format("\t Router {} lat {}\n", other, latency);
            router_ports +=
                fmt::format("\t connected to router {} using link {} at outport {} lat {}\n", other,
                            links++, port++, latency);
        }
    }
    return fmt::format(
        "========================Network File Parsed=================\n"
        "******************node listing**********************\n{}"
        "\n****************router to node listing*************\n{}"
        "\n*****************router to router listing************\n{}"
        "==========================Node to Router =====================\n{}"
        "==========================Router to Router =====================\n{}"
        "========================== Routing table  =====================\n",
        nodes, listed_nodes, listed_routers, node_ports, router_ports);
}

}  // namespace
}  // namespace anynet

Topology make_anynet(const Config& config) {
    const anynet::Listing listing = read_anynet_file(config.file("network_file"));
    std::size_t nodes = 0;
    std::size_t most_ports = 0;
    for (const ListedRouter& router : listing) {
        nodes += router.nodes.size();
        most_ports = std::max(most_ports, router.nodes.size() + router.routers.size());
    }
    const auto routers = static_cast<double>(listing.size());
    check_size(config, 1, static_cast<double>(most_ports), static_cast<double>(nodes));
    device::require_host_room(routers * routers * sizeof(std::uint16_t),
                              "the table of shortest paths");

    Wiring wiring = anynet::wire(listing, static_cast<int>(nodes));
    const auto table = std::make_shared<anynet::Table>();
    for (int node = 0; node < wiring.nodes(); ++node)
        table->exits.push_back(wiring.socket(wiring.exit(node)));
    for (int router = 0; router < wiring.routers(); ++router)
        table->ports.push_back(anynet::first_ports_from(wiring, router));
    return {.wiring = std::move(wiring),
            .routings = {{"min",
                          {.route = bind_route<anynet::shortest_path>(table), .is_fixed = true}}},
            .banner = anynet::banner(listing, *table),
            .is_in_pieces = std::ranges::count(table->ports.front(), anynet::no_port) > 1};
}

}  // namespace whorl::network
