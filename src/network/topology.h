#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "network/input/config.h"
#include "network/routing.h"
#include "network/wiring.h"

namespace whorl::network {

struct NamedRouting {
    std::string_view name;
    Routing routing;
};

struct Topology {
    Wiring wiring;
    std::vector<NamedRouting> routings{};
    std::string banner{};  ///< what BookSim prints as it builds one
    /// A bound on the flits per node and cycle that any routing carries under uniform traffic.
    std::optional<double> capacity{};
    std::vector<int> radices{};  ///< of a mesh or a torus
    bool is_in_pieces = false;
    /// Whether BookSim's feedback policies take a channel between two routers for one of a single
    /// cycle, since they read its latency before that is set.
    bool (*hides_latency)(int from, int to) = nullptr;
};

/// The one that `topology` names.
Topology make_topology(const Config& config);

/// Throws unless a network of this size fits the engine and the memory. Call it before building
/// one.
void check_size(const Config& config, double routers, double ports_each, double nodes);

/// Whether links take the cycles that their length on a chip suggests, or one each.
inline bool has_long_links(const Config& config) { return config["use_noc_latency"].flag(); }

/// Makes a routing function of `Route(*shape, hop, settings...)`.
template <auto Route, class Shape, class... Settings>
std::function<void(Hop&)> bind_route(std::shared_ptr<Shape> shape, Settings... settings) {
    return [shape, settings...](Hop& hop) { Route(*shape, hop, settings...); };
}

/// The lines that the banners of several topologies share.
std::string size_banner(int radix, int routers, int channels, int nodes);

/// Of a network that has passed `check_size`.
int power(int base, int exponent);

Topology make_mesh(const Config& config);
Topology make_torus(const Config& config);
Topology make_cmesh(const Config& config);
Topology make_flatfly(const Config& config);
Topology make_fly(const Config& config);
Topology make_fattree(const Config& config);
Topology make_qtree(const Config& config);
Topology make_tree4(const Config& config);
Topology make_dragonfly(const Config& config);
Topology make_anynet(const Config& config);

}  // namespace whorl::network
