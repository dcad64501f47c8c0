#include <algorithm>
#include <cstdlib>
#include <optional>

#include "network/topologies/cube.h"
#include "network/topologies/two_orders.h"

namespace whorl::network {
namespace mesh {
namespace {

int port_along(const Cube& cube, int from, int to, int dimension) {
    return Cube::port(dimension, cube.digit(from, dimension) < cube.digit(to, dimension));
}

/// The lowest dimension first.
int next_port(const Cube& cube, int from, int to) {
    return from == to ? cube.node_port()
                      : port_along(cube, from, to, cube.first_difference(from, to));
}

/// Offers the node's port if the packet has arrived.
bool delivers(const Cube& cube, Hop& hop) {
    if (hop.router == hop.destination) hop.offer(cube.node_port(), hop.vcs);
    return hop.router == hop.destination;
}

void dim_order(const Cube& cube, Hop& hop) {
    hop.offer(next_port(cube, hop.router, hop.destination), hop.vcs);
}

void dim_order_ni(const Cube& cube, Hop& hop) {
    if (delivers(cube, hop)) return;
    hop.offer(next_port(cube, hop.router, hop.destination),
              own_vcs(cube, hop.destination, hop.vcs));
}

VcRange vcs_of_digit(const Cube& cube, int destination, int dimension, VcRange vcs) {
    return vcs.share(cube.digit(destination, dimension), cube.radix(dimension));
}

void dim_order_pni(const Cube& cube, Hop& hop) {
    if (delivers(cube, hop)) return;
    const int port = next_port(cube, hop.router, hop.destination);
    hop.offer(port, vcs_of_digit(cube, hop.destination, port / 2, hop.vcs));
}

void xy_yx(const Cube& cube, Hop& hop, bool adaptive) {
    if (delivers(cube, hop)) return;
    const int last = cube.last_difference(hop.router, hop.destination);
    offer_either_order(hop, next_port(cube, hop.router, hop.destination),
                       port_along(cube, hop.router, hop.destination, last), adaptive);
}

/// The phase is 1 from the waypoint on.
int port_via_waypoint(const Cube& cube, Hop& hop) {
    if (hop.router == hop.waypoint) hop.phase = 1;
    return next_port(cube, hop.router, hop.phase == 0 ? hop.waypoint : hop.destination);
}

int waypoint_between(const Cube& cube, Hop& hop) {
    int waypoint = 0;
    for (int d = 0; d < cube.dimensions(); ++d) {
        const int from = cube.digit(hop.router, d);
        const int to = cube.digit(hop.destination, d);
        waypoint +=
            cube.stride(d) * (std::min(from, to) + hop.random.below(std::abs(to - from) + 1));
    }
    return waypoint;
}

/// Nesson and Johnsson, 1995.
void romm(const Cube& cube, Hop& hop, bool non_interfering) {
    if (hop.from_node) hop.waypoint = waypoint_between(cube, hop);
    if (delivers(cube, hop)) return;
    const int port = port_via_waypoint(cube, hop);
    hop.offer(port, non_interfering ? own_vcs(cube, hop.destination, hop.vcs)
                                    : hop.vcs.half(hop.phase == 1));
}

void valiant(const Cube& cube, Hop& hop, bool repaired) {
    if (hop.from_node) hop.waypoint = hop.random.below(cube.nodes());
    const int port = port_via_waypoint(cube, hop);
    // In BookSim a packet that only passes its destination may take any channel, and so deadlock.
    hop.met_defect = !repaired && hop.router == hop.destination && hop.phase == 0;
    hop.offer(port,
              port == cube.node_port() || hop.met_defect ? hop.vcs : hop.vcs.half(hop.phase == 1));
}

/// The first channel is the escape, and a packet that has taken it stays on it.
void min_adapt(const Cube& cube, Hop& hop) {
    if (delivers(cube, hop)) return;
    hop.offer(next_port(cube, hop.router, hop.destination), hop.vcs.only(0));
    if (!hop.from_node && hop.vc == hop.vcs.first) return;
    for (int d = 0; d < cube.dimensions(); ++d) {
        if (cube.digit(hop.router, d) == cube.digit(hop.destination, d)) continue;
        hop.offer(port_along(cube, hop.router, hop.destination, d),
                  {hop.vcs.first + 1, hop.vcs.last}, 1);
    }
}

/// The port in the second dimension of the plane that `first` spans with the next one.
std::optional<int> planar_side_port(const Cube& cube, Hop& hop, int first, bool is_blocked) {
    const int d = (first + 1) % cube.dimensions();
    // Where the plane wraps round to dimension 0, BookSim takes both digits for 0.
    const int from = d == 0 ? 0 : cube.digit(hop.router, d);
    const int to = d == 0 ? 0 : cube.digit(hop.destination, d);
    if (from != to) {
        const int port = Cube::port(d, from < to);
        if (port != hop.input) return port;
        return is_blocked ? std::optional(port ^ 1) : std::nullopt;
    }
    if (!is_blocked) return std::nullopt;
    if (from == 0 || from == cube.radix(d) - 1) return Cube::port(d, from == 0);
    int port = Cube::port(d, !hop.random.coin());
    if (port == hop.input) port ^= 1;
    return hop.is_faulty(port) ? port ^ 1 : port;
}

/// Chien and Kim, 1992.
void planar_adapt(const Cube& cube, Hop& hop) {
    if (delivers(cube, hop)) return;
    const VcRange ahead{hop.vcs.share(2, 3).first, hop.vcs.last};
    int d = cube.first_difference(hop.router, hop.destination);
    // A packet that has stepped aside in dimension 0 must not step straight back.
    if (d == 0 && hop.input / 2 == 0 && hop.vc < ahead.first) {
        const int beside = hop.router + cube.digit(hop.destination, 0) - cube.digit(hop.router, 0);
        if (beside != hop.destination) d = cube.first_difference(beside, hop.destination);
    }
    const int port = port_along(cube, hop.router, hop.destination, d);
    const bool is_blocked = hop.is_faulty(port);
    if (!is_blocked) hop.offer(port, ahead);
    const std::optional<int> side = planar_side_port(cube, hop, d, is_blocked);
    if (side && !hop.is_faulty(*side)) hop.offer(*side, hop.vcs.share(port % 2, 3));
}

}  // namespace
}  // namespace mesh

std::vector<NamedRouting> mesh_routings(const SharedCube& cube, bool repair_defects) {
    const auto own = [cube](int destination, VcRange vcs, Random /*random*/) {
        return own_vcs(*cube, destination, vcs);
    };
    const auto of_first_digit = [cube](int destination, VcRange vcs, Random /*random*/) {
        return mesh::vcs_of_digit(*cube, destination, 0, vcs);
    };
    const Routing dim_order{.route = bind_route<mesh::dim_order>(cube), .is_fixed = true};
    return {
        {"dor", dim_order},
        {"dim_order", dim_order},
        {"dim_order_ni",
         {.route = bind_route<mesh::dim_order_ni>(cube),
          .least_vcs = cube->nodes(),
          .is_fixed = true,
          .entry_vcs = own}},
        {"dim_order_pni",
         {.route = bind_route<mesh::dim_order_pni>(cube),
          .least_vcs = std::ranges::max(cube->radices()),
          .is_fixed = true,
          .entry_vcs = of_first_digit}},
        {"xy_yx", {.route = bind_route<mesh::xy_yx>(cube, false), .least_vcs = 2}},
        {"adaptive_xy_yx", {.route = bind_route<mesh::xy_yx>(cube, true), .least_vcs = 2}},
        {"romm", {.route = bind_route<mesh::romm>(cube, false), .least_vcs = 2}},
        {"romm_ni",
         {.route = bind_route<mesh::romm>(cube, true),
          .least_vcs = cube->nodes(),
          .entry_vcs = own}},
        {"valiant", {.route = bind_route<mesh::valiant>(cube, repair_defects), .least_vcs = 2}},
        {"min_adapt",
         {.route = bind_route<mesh::min_adapt>(cube),
          .least_vcs = 2,
          .most_choices = cube->dimensions() + 1,
          .is_fixed = true}},
        {"planar_adapt",
         {.route = bind_route<mesh::planar_adapt>(cube),
          .least_vcs = 3,
          .most_choices = 2,
          .reads_fault_flags = true}},
    };
}

}  // namespace whorl::network
