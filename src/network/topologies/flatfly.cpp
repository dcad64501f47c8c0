// The flattened butterfly (Kim, Balfour and Dally, 2007): each router has a link to every other
// that differs from it in one digit.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <memory>

#include "network/limits.h"
#include "network/topologies/cube.h"
#include "network/topologies/floor_plan.h"
#include "network/topologies/two_orders.h"

namespace whorl::network {
namespace flatfly {
namespace {

struct Shape {
    Cube routers;
    FloorPlan plan;
    int k = 0;
    int concentration = 0;

    /// The nodes' ports come first, then k - 1 for each dimension.
    [[nodiscard]] int port_along(int from, int to, int d) const {
        const int digit = routers.digit(to, d);
        return concentration + (k - 1) * d + digit - (digit > routers.digit(from, d) ? 1 : 0);
    }

    [[nodiscard]] int port_to(int from, int to, bool ascending = true) const {
        return port_along(
            from, to,
            ascending ? routers.first_difference(from, to) : routers.last_difference(from, to));
    }

    [[nodiscard]] int distance(int from, int to) const {
        int hops = 0;
        for (int d = 0; d < routers.dimensions(); ++d)
            hops += routers.digit(from, d) != routers.digit(to, d) ? 1 : 0;
        return hops;
    }
};

void dim_order(const Shape& shape, Hop& hop) {
    const Socket exit = shape.plan.socket_of(hop.destination);
    hop.offer(hop.router == exit.router ? exit.port : shape.port_to(hop.router, exit.router),
              hop.vcs);
}

void xy_yx(const Shape& shape, Hop& hop, bool adaptive) {
    const Socket exit = shape.plan.socket_of(hop.destination);
    if (hop.router == exit.router) return hop.offer(exit.port, hop.vcs);
    offer_either_order(hop, shape.port_to(hop.router, exit.router),
                       shape.port_to(hop.router, exit.router, false), adaptive);
}

/// The phase is 1 from the waypoint on.
void valiant(const Shape& shape, Hop& hop) {
    if (hop.from_node) {
        hop.waypoint =
            shape.plan.socket_of(hop.random.below(shape.routers.nodes() * shape.concentration))
                .router;
    }
    const Socket exit = shape.plan.socket_of(hop.destination);
    if (hop.router == exit.router) return hop.offer(exit.port, hop.vcs);
    if (hop.router == hop.waypoint) hop.phase = 1;
    hop.offer(shape.port_to(hop.router, hop.phase == 0 ? hop.waypoint : exit.router),
              hop.vcs.half(hop.phase == 1));
}

/// A random router if the way through it looks quicker, and else this one.
int choose_waypoint(const Shape& shape, Hop& hop, int target, bool ascending) {
    constexpr int bias = 2;
    const Cube& cube = shape.routers;
    hop.random.below(shape.concentration);  // BookSim draws a node, and uses only its router.
    int waypoint = 0;
    for (int d = 0; d < cube.dimensions(); ++d) {
        const int digit = cube.digit(hop.router, d);
        waypoint +=
            cube.stride(d) * (digit == cube.digit(target, d) ? digit : hop.random.below(shape.k));
    }
    if (waypoint == hop.router) return waypoint;
    const int direct = shape.distance(hop.router, target) *
                       hop.congestion(shape.port_to(hop.router, target, ascending));
    const int detour = (shape.distance(hop.router, waypoint) + shape.distance(waypoint, target)) *
                       hop.congestion(shape.port_to(hop.router, waypoint, ascending));
    return direct <= detour + bias ? hop.router : waypoint;
}

/// By the destination's digit in `dimension`, or after the last one by its port.
VcRange vcs_of_digit(const Shape& shape, int destination, int dimension, VcRange vcs) {
    const Socket exit = shape.plan.socket_of(destination);
    return vcs.share(dimension < shape.routers.dimensions()
                         ? shape.routers.digit(exit.router, dimension)
                         : exit.port % shape.k,
                     shape.k);
}

enum class Ugal { plain, either_order, by_next_digit };

/// Universal globally adaptive load balancing (Singh, 2005). The phase is 1 from the waypoint on.
void ugal(const Shape& shape, Hop& hop, Ugal variant) {
    const Socket exit = shape.plan.socket_of(hop.destination);
    if (hop.from_node) hop.waypoint = hop.router;
    if (hop.router == exit.router && (hop.phase == 1 || hop.router == hop.waypoint)) {
        return hop.offer(exit.port, hop.vcs);
    }
    const bool ascending = variant != Ugal::either_order || goes_ascending(hop);
    if (hop.from_node) hop.waypoint = choose_waypoint(shape, hop, exit.router, ascending);
    if (hop.router == hop.waypoint) hop.phase = 1;
    const bool is_past = hop.phase == 1;
    const int port = shape.port_to(hop.router, is_past ? exit.router : hop.waypoint, ascending);
    VcRange vcs = variant == Ugal::either_order
                      ? hop.vcs.half(!ascending).half(is_past, hop.vcs.size() / 4)
                      : hop.vcs.half(is_past);
    if (variant == Ugal::by_next_digit) {
        vcs = vcs_of_digit(shape, hop.destination, (port - shape.concentration) / (shape.k - 1) + 1,
                           vcs);
    }
    hop.offer(port, vcs);
}

std::vector<NamedRouting> routings(const std::shared_ptr<const Shape>& shape) {
    const auto of_first_digit = [shape](int destination, VcRange vcs, Random /*random*/) {
        return vcs_of_digit(*shape, destination, 0, vcs);
    };
    return {
        {"ran_min", {.route = bind_route<dim_order>(shape), .is_fixed = true}},
        {"xyyx", {.route = bind_route<xy_yx>(shape, false), .least_vcs = 2}},
        {"adaptive_xyyx", {.route = bind_route<xy_yx>(shape, true), .least_vcs = 2}},
        {"valiant", {.route = bind_route<valiant>(shape), .least_vcs = 2}},
        {"ugal", {.route = bind_route<ugal>(shape, Ugal::plain), .least_vcs = 2}},
        {"ugal_xyyx", {.route = bind_route<ugal>(shape, Ugal::either_order), .least_vcs = 4}},
        {"ugal_pni",
         {.route = bind_route<ugal>(shape, Ugal::by_next_digit),
          .least_vcs = 2 * shape->k,
          .entry_vcs = of_first_digit}},
    };
    // The analyzer loses track of a std::function in a list of initialisers.
}  // NOLINT(clang-analyzer-cplusplus.NewDeleteLeaks)

/// The cycles beyond one from the middle of a block to a place in it.
int extra_reach(int place, int width) {
    return std::max(std::abs(2 * place + 1 - width) - 1, 0) / 2;
}

Wiring wire(const Shape& shape, int radix, bool has_long_links) {
    const Cube& cube = shape.routers;
    const FloorPlan& plan = shape.plan;
    Wiring wiring(cube.nodes() * shape.concentration);
    wiring.add_routers(cube.nodes(), radix);
    for (int node = 0; node < wiring.nodes(); ++node) {
        const Socket socket = plan.socket_of(node);
        const int length = 1 + extra_reach(socket.port % plan.block_width, plan.block_width) +
                           extra_reach(socket.port / plan.block_width, plan.block_height);
        wiring.attach(node, socket, has_long_links ? length : 1);
    }
    // Inputs are in the order of the routers that they come from.
    std::vector<int> inputs(cube.nodes(), shape.concentration);
    for (int from = 0; from < cube.nodes(); ++from) {
        for (int d = 0; d < cube.dimensions(); ++d) {
            for (int digit = 0; digit < shape.k; ++digit) {
                const int to = from + (digit - cube.digit(from, d)) * cube.stride(d);
                if (to == from) continue;
                const int across = plan.routers_across;
                const int length = plan.block_width * std::abs(from % across - to % across) +
                                   plan.block_height * std::abs(from / across - to / across);
                wiring.connect({from, shape.port_along(from, to, d)}, {to, inputs[to]++},
                               has_long_links ? length : 1);
            }
        }
    }
    return wiring;
}

}  // namespace
}  // namespace flatfly

Topology make_flatfly(const Config& config) {
    const int k = config["k"].integer(2);
    const int n = config["n"].integer(1, most_dimensions);
    const int c = config["c"].integer(1);
    check_size(config, std::pow(k, n), c + (k - 1.0) * n, std::pow(k, n) * c);
    const int routers = power(k, n);
    const int radix = c + (k - 1) * n;
    const FloorPlan plan{std::min(config["x"].integer(1), routers),
                         config["xr"].integer(1, most_vcs_of_router / 2),
                         config["yr"].integer(1, most_vcs_of_router / 2)};
    if (c != plan.block_width * plan.block_height)
        config["c"].refuse("a flatfly needs c = xr * yr");
    if (routers % plan.routers_across != 0 && plan.block_height > 1) {
        config["x"].refuse(fmt::format("the {} routers do not fill rows of this length", routers));
    }
    const auto shape =
        std::make_shared<const flatfly::Shape>(flatfly::Shape{Cube(std::vector(n, k)), plan, k, c});
    return {.wiring = flatfly::wire(*shape, radix, has_long_links(config)),
            .routings = flatfly::routings(shape),
            .banner = fmt::format(" Flat Bufferfly \n k = {} n = {} c = {}\n", k, n, c) +
                      size_banner(radix, routers, routers * (radix - c), routers * c),
            .capacity = std::min(1.0, static_cast<double>(k) / c)};
}

}  // namespace whorl::network
