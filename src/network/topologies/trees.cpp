// Trees. A packet climbs to the nearest common ancestor and descends. Routers count from the top,
// and a router's ports lead down first, then up.
#include <fmt/format.h>

#include <cmath>
#include <memory>

#include "network/limits.h"
#include "network/topology.h"

namespace whorl::network {
namespace tree {
namespace {

/// The nodes below a router, which its `k` downward ports share out evenly.
struct Crown {
    int first_node = 0;
    int nodes_per_port = 1;
};

struct Shape {
    int k = 0;
    std::vector<Crown> crowns;
};

/// Offers the way down, if the destination is below.
bool descends(const Shape& shape, Hop& hop) {
    const auto [first_node, nodes_per_port] = shape.crowns[hop.router];
    const int offset = hop.destination - first_node;
    if (offset < 0 || offset >= shape.k * nodes_per_port) return false;
    hop.offer(offset / nodes_per_port, hop.vcs);
    return true;
}

void climb_fat_tree(const Shape& shape, Hop& hop, bool adaptive) {
    if (descends(shape, hop)) return;
    int port = shape.k + hop.random.below(shape.k);
    if (adaptive) {
        const int other = shape.k + hop.random.below(shape.k);
        if (hop.congestion(other) < hop.congestion(port)) port = other;
    }
    hop.offer(port, hop.vcs);
}

void climb_quad_tree(const Shape& shape, Hop& hop) {
    if (!descends(shape, hop)) hop.offer(shape.k, hop.vcs);
}

// The first router of each lower level of tree4.
constexpr int first_middle = 4;
constexpr int first_leaf = 12;

void climb_tree4(const Shape& shape, Hop& hop, bool adaptive) {
    // Two routers of the middle level serve each quarter of the nodes.
    if (hop.router < first_middle)
        return hop.offer(hop.destination / 16 * 2 + hop.random.below(2), hop.vcs);
    if (descends(shape, hop)) return;
    const int parents = hop.router < first_leaf ? 4 : 2;
    if (!adaptive) return hop.offer(shape.k + hop.random.below(parents), hop.vcs);
    for (int parent = 0; parent < parents; ++parent) hop.offer(shape.k + parent, hop.vcs);
}

/// Adds `count` routers, of which each `twins` in a row lie above the same nodes.
void add_level(Wiring& wiring, Shape& shape, int count, int ports, int twins) {
    const int span = wiring.nodes() / (count / twins);
    wiring.add_routers(count, ports);
    for (int place = 0; place < count; ++place)
        shape.crowns.push_back({place / twins * span, span / shape.k});
}

void attach_nodes(Wiring& wiring, int k) {
    const int first = wiring.routers() - wiring.nodes() / k;
    for (int node = 0; node < wiring.nodes(); ++node)
        wiring.attach(node, {first + node / k, node % k});
}

/// Of the two trees that exist in one size.
Wiring wiring_of_64_nodes(const Config& config) {
    for (const auto& [key, needed] : {std::pair{"k", 4}, {"n", 3}}) {
        if (config[key].integer() != needed) config[key].refuse("this tree needs k = 4 and n = 3");
    }
    return Wiring(64);
}

}  // namespace
}  // namespace tree

Topology make_fattree(const Config& config) {
    const int k = config["k"].integer(1);
    const int n = config["n"].integer(1, most_dimensions);
    check_size(config, n * std::pow(k, n - 1), 2.0 * k, std::pow(k, n));
    const int per_level = power(k, n - 1);

    Wiring wiring(per_level * k);
    const auto shape = std::make_shared<tree::Shape>(tree::Shape{k, {}});
    for (int level = 0; level < n; ++level) {
        tree::add_level(wiring, *shape, per_level, level == 0 ? k : 2 * k, power(k, n - 1 - level));
    }
    tree::attach_nodes(wiring, k);
    for (int router = 0; router < (n - 1) * per_level; ++router) {
        const int weight = power(k, n - 2 - router / per_level);
        const int digit = router / weight % k;
        for (int port = 0; port < k; ++port) {
            wiring.join({router, port}, {router + per_level + (port - digit) * weight, k + digit});
        }
    }
    return {.wiring = std::move(wiring),
            .routings = {{"nca", {.route = bind_route<tree::climb_fat_tree>(shape, false)}},
                         {"anca",
                          {.route = bind_route<tree::climb_fat_tree>(shape, true),
                           .senses_en_route = true}}},
            .banner = fmt::format("Fat Tree\n k = {} levels = {}\n", k, n) +
                      size_banner(2 * k, n * per_level, 2 * k * per_level * (n - 1), per_level * k),
            .capacity = 1};
}

Topology make_qtree(const Config& config) {
    Wiring wiring = tree::wiring_of_64_nodes(config);
    const auto shape = std::make_shared<tree::Shape>(tree::Shape{4, {}});
    for (const int count : {1, 4, 16})
        tree::add_level(wiring, *shape, count, count == 1 ? 4 : 5, 1);
    tree::attach_nodes(wiring, 4);
    for (int child = 1; child < wiring.routers(); ++child)
        wiring.join({(child - 1) / 4, (child - 1) % 4}, {child, 4});
    return {.wiring = std::move(wiring),
            .routings = {{"nca",
                          {.route = bind_route<tree::climb_quad_tree>(shape), .is_fixed = true}}},
            // 16 nodes send three quarters of their flits up one link.
            .capacity = 1.0 / 12};
}

Topology make_tree4(const Config& config) {
    Wiring wiring = tree::wiring_of_64_nodes(config);
    const auto shape = std::make_shared<tree::Shape>(tree::Shape{4, {}});
    tree::add_level(wiring, *shape, 4, 8, 4);
    tree::add_level(wiring, *shape, 8, 8, 2);
    tree::add_level(wiring, *shape, 16, 6, 1);
    tree::attach_nodes(wiring, 4);
    for (int middle = 0; middle < 8; ++middle) {
        const int router = tree::first_middle + middle;
        for (int port = 0; port < 4; ++port) {
            wiring.join({router, port}, {tree::first_leaf + middle / 2 * 4 + port, 4 + middle % 2});
            wiring.join({router, 4 + port}, {port, middle});
        }
    }
    return {
        .wiring = std::move(wiring),
        .routings = {{"nca", {.route = bind_route<tree::climb_tree4>(shape, false)}},
                     {"anca",
                      {.route = bind_route<tree::climb_tree4>(shape, true), .most_choices = 4}}},
        // 4 nodes send 15/16 of their flits up two links.
        .capacity = 8.0 / 15};
}

}  // namespace whorl::network
