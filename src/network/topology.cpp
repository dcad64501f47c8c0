#include "network/topology.h"

#include <fmt/format.h>

#include <array>

#include "device/capacity.h"
#include "network/limits.h"

namespace whorl::network {
namespace {

struct TopologyKind {
    std::string_view name;
    Topology (*make)(const Config&);
};

constexpr std::array topology_kinds{
    TopologyKind{"mesh", make_mesh},
    TopologyKind{"torus", make_torus},
    TopologyKind{"cmesh", make_cmesh},
    TopologyKind{"flatfly", make_flatfly},
    TopologyKind{"fly", make_fly},
    TopologyKind{"fattree", make_fattree},
    TopologyKind{"qtree", make_qtree},
    TopologyKind{"tree4", make_tree4},
    TopologyKind{"dragonflynew", make_dragonfly},
    TopologyKind{"anynet", make_anynet},
};

}  // namespace

Topology make_topology(const Config& config) {
    Topology topology = config["topology"].row_of(topology_kinds).make(config);
    if (config["repair_defects"].flag()) topology.hides_latency = nullptr;
    return topology;
}

void check_size(const Config& config, double routers, double ports_each, double nodes) {
    // A little more than an empty network takes.
    constexpr double bytes_per_port = 90;
    constexpr double bytes_per_vc = 46;
    constexpr double bytes_per_node = 400;
    const double vcs = config["num_vcs"].integer(1, most_vcs);
    const double ports =
        config["subnets"].integer(1, most_subnets) * (routers * ports_each + nodes);
    device::require_host_room(
        ports * (bytes_per_port + vcs * bytes_per_vc) + nodes * bytes_per_node,
        fmt::format("a network of {:.10g} routers", routers));
    if (nodes > most_nodes || ports * vcs > most_vcs_in_all) {
        config["topology"].refuse(fmt::format(
            "the network is too large; it may have {} nodes and {} virtual channels in all",
            most_nodes, most_vcs_in_all));
    }
    if (ports_each * vcs > most_vcs_of_router) {
        config["topology"].refuse(fmt::format(
            "a router has {:g} ports of {:g} virtual channels; it may have {} channels in all",
            ports_each, vcs, most_vcs_of_router));
    }
}

std::string size_banner(int radix, int routers, int channels, int nodes) {
    return fmt::format(
        " each switch - total radix =  {}\n # of switches = {}\n # of channels = {}\n"
        " # of nodes ( size of network ) = {}\n",
        radix, routers, channels, nodes);
}

int power(int base, int exponent) {
    int product = 1;
    for (int factor = 0; factor < exponent; ++factor) product *= base;
    return product;
}

}  // namespace whorl::network
