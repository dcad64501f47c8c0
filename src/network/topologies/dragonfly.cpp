// The dragonfly (Kim, Dally, Scott and Abts, 2008): groups of 2k fully connected routers, and one
// global link between any two groups. A router has k nodes and k global links.
#include <fmt/format.h>

#include <memory>

#include "network/limits.h"
#include "network/topology.h"

namespace whorl::network {
namespace dragonfly {
namespace {

constexpr int local_latency = 10;
constexpr int global_latency = 100;

struct Shape {
    int k = 0;

    [[nodiscard]] int group_size() const { return 2 * k; }
    [[nodiscard]] int groups() const { return group_size() * k + 1; }
    [[nodiscard]] int routers() const { return groups() * group_size(); }
    [[nodiscard]] int first_global_port() const { return k + group_size() - 1; }
    [[nodiscard]] int group_of(int router) const { return router / group_size(); }

    [[nodiscard]] int local_port(int from, int to) const {
        return k + to % group_size() - (to > from ? 1 : 0);
    }

    [[nodiscard]] Socket gateway(int from_group, int to_group) const {
        const int link = to_group - (to_group > from_group ? 1 : 0);
        return {from_group * group_size() + link / k, first_global_port() + link % k};
    }

    [[nodiscard]] int port_to(int router, int node) const {
        const int group = group_of(router);
        const int target_group = group_of(node / k);
        const Socket next =
            group == target_group ? Socket{node / k, node % k} : gateway(group, target_group);
        return next.router == router ? next.port : local_port(router, next.router);
    }
};

/// The phase is the virtual channel, which changes with the global link.
void minimal(const Shape& shape, Hop& hop) {
    const int port = shape.port_to(hop.router, hop.destination);
    if (port >= shape.first_global_port()) hop.phase = 1;
    hop.offer(port, {hop.phase, hop.phase});
}

// The phases of ugal, which are its virtual channels too.
constexpr int to_waypoint = 0;
constexpr int to_last_group = 1;
constexpr int in_last_group = 2;

int first_phase(const Shape& shape, Hop& hop) {
    constexpr int bias = 30;
    const int group = shape.group_of(hop.router);
    if (shape.group_of(hop.destination / shape.k) == group) return in_last_group;
    hop.waypoint = hop.random.below(shape.routers() * shape.k);
    if (shape.group_of(hop.waypoint / shape.k) == group) return to_last_group;
    const int direct = hop.congestion(shape.port_to(hop.router, hop.destination));
    const int detour = hop.congestion(shape.port_to(hop.router, hop.waypoint));
    return direct <= 2 * detour + bias ? to_last_group : to_waypoint;
}

void ugal(const Shape& shape, Hop& hop) {
    if (hop.from_node) hop.phase = first_phase(shape, hop);
    if (hop.phase == to_waypoint && hop.router == hop.waypoint / shape.k) hop.phase = to_last_group;
    const int port =
        shape.port_to(hop.router, hop.phase == to_waypoint ? hop.waypoint : hop.destination);
    if (hop.phase == to_last_group && port >= shape.first_global_port()) hop.phase = in_last_group;
    hop.offer(port, {hop.phase, hop.phase});
}

Wiring wire(const Shape& shape) {
    const int k = shape.k;
    Wiring wiring(shape.routers() * k);
    wiring.add_routers(shape.routers(), shape.first_global_port() + k);
    for (int node = 0; node < wiring.nodes(); ++node) wiring.attach(node, {node / k, node % k});
    for (int one = 0; one < shape.routers(); ++one) {
        for (int other = shape.group_of(one) * shape.group_size(); other < one; ++other) {
            wiring.join({one, shape.local_port(one, other)}, {other, shape.local_port(other, one)},
                        local_latency);
        }
    }
    for (int one = 0; one < shape.groups(); ++one) {
        for (int other = 0; other < one; ++other) {
            wiring.join(shape.gateway(one, other), shape.gateway(other, one), global_latency);
        }
    }
    return wiring;
}

}  // namespace
}  // namespace dragonfly

Topology make_dragonfly(const Config& config) {
    const int k = config["k"].integer(1);
    if (config["n"].integer() != 1) config["n"].refuse("a dragonfly needs n = 1");
    const double routers = 2.0 * k * (2.0 * k * k + 1);
    check_size(config, routers, 4.0 * k - 1, routers * k);

    const auto shape = std::make_shared<const dragonfly::Shape>(dragonfly::Shape{k});
    const auto any_one = [](int /*destination*/, VcRange vcs, Random random) {
        return vcs.only(random.below(vcs.size()));
    };
    return {.wiring = dragonfly::wire(*shape),
            .routings = {{"min",
                          {.route = bind_route<dragonfly::minimal>(shape),
                           .least_vcs = 2,
                           .is_fixed = true,
                           .entry_vcs = any_one,
                           .ignores_packet_kinds = true}},
                         {"ugal",
                          {.route = bind_route<dragonfly::ugal>(shape),
                           .least_vcs = 3,
                           .entry_vcs = any_one,
                           .ignores_packet_kinds = true}}},
            .banner = fmt::format(" Dragonfly \n p = {} n = 1\n", k) +
                      size_banner(4 * k - 1, shape->routers(), shape->routers() * (3 * k - 1),
                                  shape->routers() * k) +
                      fmt::format(
                          " # of groups (_g) = {}\n # of routers per group (_a) = {}\nDone links\n",
                          shape->groups(), shape->group_size()),
            .capacity = 1,
            .hides_latency = [](int /*from*/, int /*to*/) { return true; }};
}

}  // namespace whorl::network
