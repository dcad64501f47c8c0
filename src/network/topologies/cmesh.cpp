// The concentrated mesh (Balfour and Dally, 2006): four nodes to a router, and express links along
// the rim.
#include <cmath>
#include <cstdlib>
#include <memory>

#include "network/topologies/cube.h"
#include "network/topologies/floor_plan.h"
#include "network/topologies/two_orders.h"

namespace whorl::network {
namespace cmesh {
namespace {

constexpr int concentration = 4;

struct Shape {
    Cube routers;
    FloorPlan plan;
};

int port(int dimension, bool upwards) { return concentration + Cube::port(dimension, upwards); }

/// On the rim, a packet with `express_from` or more to go takes the link that points outwards.
int port_along(const Cube& cube, int from, int to, int d, int express_from) {
    const int ahead = cube.digit(to, d) - cube.digit(from, d);
    const int side = cube.digit(from, 1 - d);
    const bool is_on_rim = side == 0 || side == cube.radix(0) - 1;
    return is_on_rim && std::abs(ahead) >= express_from ? port(1 - d, side != 0)
                                                        : port(d, ahead > 0);
}

void route(const Shape& shape, Hop& hop, bool either_order, int express_from) {
    const Cube& cube = shape.routers;
    const auto [target, node_port] = shape.plan.socket_of(hop.destination);
    if (hop.router == target) return hop.offer(node_port, hop.vcs);
    const auto along = [&, to = target](int d) {
        return port_along(cube, hop.router, to, d, express_from);
    };
    const int x_first = along(cube.first_difference(hop.router, target));
    if (!either_order) return hop.offer(x_first, hop.vcs);
    offer_either_order(hop, x_first, along(cube.last_difference(hop.router, target)), false);
}

void wire_router(Wiring& wiring, const Cube& cube, int router, bool has_long_links) {
    const int k = cube.radix(0);
    for (int d = 0; d < 2; ++d) {
        const int digit = cube.digit(router, d);
        if (digit < k - 1) {
            wiring.join({router, port(d, true)}, {router + cube.stride(d), port(d, false)},
                        has_long_links ? 2 : 1);
        }
        if ((digit == 0 || digit == k - 1) && cube.digit(router, 1 - d) < k / 2) {
            const int outwards = port(d, digit != 0);
            wiring.join({router, outwards}, {router + k / 2 * cube.stride(1 - d), outwards},
                        has_long_links ? k : 1);
        }
    }
}

}  // namespace
}  // namespace cmesh

Topology make_cmesh(const Config& config) {
    const int k = config["k"].integer(2);
    if (k % 2 != 0) config["k"].refuse("the express links of a cmesh need an even number");
    for (const auto& [key, needed] :
         {std::pair{"n", 2}, {"c", cmesh::concentration}, {"xr", 2}, {"yr", 2}}) {
        if (config[key].integer() != needed)
            config[key].refuse("a cmesh needs n = 2, c = 4, xr = 2 and yr = 2");
    }
    const double routers = std::pow(k, 2);
    check_size(config, routers, cmesh::concentration + 4, routers * cmesh::concentration);

    const auto shape = std::make_shared<const cmesh::Shape>(cmesh::Shape{Cube({k, k}), {k, 2, 2}});
    Wiring wiring(k * k * cmesh::concentration);
    wiring.add_routers(k * k, cmesh::concentration + 4);
    for (int node = 0; node < wiring.nodes(); ++node)
        wiring.attach(node, shape->plan.socket_of(node));
    const bool is_long = has_long_links(config);
    for (int router = 0; router < k * k; ++router)
        cmesh::wire_router(wiring, shape->routers, router, is_long);
    const int never = k;
    return {
        .wiring = std::move(wiring),
        .routings = {{"dor",
                      {.route = bind_route<cmesh::route>(shape, false, k / 2), .is_fixed = true}},
                     {"dor_no_express",
                      {.route = bind_route<cmesh::route>(shape, false, never), .is_fixed = true}},
                     {"xy_yx", {.route = bind_route<cmesh::route>(shape, true, 2), .least_vcs = 2}},
                     {"xy_yx_no_express",
                      {.route = bind_route<cmesh::route>(shape, true, never), .least_vcs = 2}}},
        // k links and k express links cross the middle.
        .capacity = 2.0 / k};
}

}  // namespace whorl::network
