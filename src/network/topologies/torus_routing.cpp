#include "network/topologies/cube.h"

namespace whorl::network {
namespace torus {
namespace {

// The bits of a packet's phase.
constexpr int on_upper_vcs = 1;
constexpr int past_waypoint = 2;

/// How a packet that enters a ring chooses its half of the virtual channels.
enum class Split { none, by_digits, balanced };

/// Above 0 if the way up is the shorter one, 0 if both are as long.
int lead_of_upwards(const Cube& cube, int from, int to, int dimension) {
    const int k = cube.radix(dimension);
    const int ahead = cube.digit(to, dimension) - cube.digit(from, dimension);
    return k - 2 * (ahead < 0 ? ahead + k : ahead);
}

bool takes_upper_vcs(Split split, int from, int to, bool upwards, int radix, Random random) {
    if (split != Split::balanced) return from > to;
    if (upwards == (from > to)) return true;
    const int middle = (radix - 1) / 2;
    return (from <= middle) == (to <= middle) && random.coin();
}

/// The lowest dimension first. A packet keeps its way round a ring unless it starts `afresh`.
int next_port(const Cube& cube, Hop& hop, int target, Split split, bool afresh = false) {
    if (hop.router == target) return cube.node_port();
    const int d = cube.first_difference(hop.router, target);
    if (!afresh && hop.input / 2 == d) return hop.input ^ 1;
    const int lead = lead_of_upwards(cube, hop.router, target, d);
    const bool upwards = lead == 0 ? hop.random.coin() : lead > 0;
    const bool upper = takes_upper_vcs(split, cube.digit(hop.router, d), cube.digit(target, d),
                                       upwards, cube.radix(d), hop.random);
    hop.phase = (hop.phase & past_waypoint) | (upper ? on_upper_vcs : 0);
    return Cube::port(d, upwards);
}

bool is_on_upper_vcs(const Hop& hop) { return (hop.phase & on_upper_vcs) != 0; }

void dim_order(const Cube& cube, Hop& hop, Split split) {
    const int port = next_port(cube, hop, hop.destination, split);
    if (port == cube.node_port()) return hop.offer(port, hop.vcs);
    hop.offer(port, split == Split::none ? own_vcs(cube, hop.destination, hop.vcs)
                                         : hop.vcs.half(is_on_upper_vcs(hop)));
}

void valiant(const Cube& cube, Hop& hop, bool non_interfering) {
    if (hop.from_node) hop.waypoint = hop.random.below(cube.nodes());
    const bool turns = hop.router == hop.waypoint && hop.phase < past_waypoint;
    if (turns) hop.phase = past_waypoint;
    const bool is_past = hop.phase >= past_waypoint;
    const int port =
        next_port(cube, hop, is_past ? hop.destination : hop.waypoint, Split::by_digits, turns);
    if (port == cube.node_port()) return hop.offer(port, hop.vcs);
    const VcRange vcs = non_interfering ? own_vcs(cube, hop.destination, hop.vcs) : hop.vcs;
    hop.offer(port, vcs.share((is_on_upper_vcs(hop) ? 2 : 0) + (is_past ? 1 : 0), 4));
}

/// Channels 0 and 1 are the escape. Of the others, BookSim uses only channel 3.
void min_adapt(const Cube& cube, Hop& hop) {
    if (hop.router == hop.destination) return hop.offer(cube.node_port(), hop.vcs);
    const bool is_free = hop.from_node || hop.vc > hop.vcs.first + 1;
    for (int d = 0; is_free && d < cube.dimensions(); ++d) {
        if (cube.digit(hop.router, d) == cube.digit(hop.destination, d)) continue;
        hop.offer(Cube::port(d, lead_of_upwards(cube, hop.router, hop.destination, d) > 0),
                  hop.vcs.only(3), 1);
    }
    const int port = next_port(cube, hop, hop.destination, Split::by_digits, is_free);
    hop.offer(port, hop.vcs.only(is_on_upper_vcs(hop) ? 1 : 0));
}

}  // namespace
}  // namespace torus

std::vector<NamedRouting> torus_routings(const SharedCube& cube) {
    using torus::Split;
    const auto own = [cube](int destination, VcRange vcs, Random /*random*/) {
        return own_vcs(*cube, destination, vcs);
    };
    return {
        {"dim_order",
         {.route = bind_route<torus::dim_order>(cube, Split::by_digits), .least_vcs = 2}},
        {"dim_order_bal",
         {.route = bind_route<torus::dim_order>(cube, Split::balanced), .least_vcs = 2}},
        {"dim_order_ni",
         {.route = bind_route<torus::dim_order>(cube, Split::none), .least_vcs = cube->nodes()}},
        {"valiant", {.route = bind_route<torus::valiant>(cube, false), .least_vcs = 4}},
        {"valiant_ni",
         {.route = bind_route<torus::valiant>(cube, true),
          .least_vcs = 4 * cube->nodes(),
          .entry_vcs = own}},
        {"min_adapt",
         {.route = bind_route<torus::min_adapt>(cube),
          .least_vcs = 4,
          .most_choices = cube->dimensions() + 1}},
    };
    // The analyzer loses track of a std::function in a list of initialisers.
}  // NOLINT(clang-analyzer-cplusplus.NewDeleteLeaks)

}  // namespace whorl::network
