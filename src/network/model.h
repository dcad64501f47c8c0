#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "network/faults.h"
#include "network/packet.h"
#include "network/router_settings.h"
#include "network/topology.h"

namespace whorl::network {

/// A network, read and found right, without its traffic. It serves one engine.
struct Model {
    Topology topology;
    std::string routing_name;
    Routing routing;
    RouterSettings router;
    int subnets = 1;
    int classes = 1;
    std::array<VcRange, kind_names.size()> vcs_of_kind;
    FaultPlan faults;

    int seed = 0;
    bool has_stream_per_node = false;
    SharedStreams setup_streams;  ///< for what is drawn before the run is seeded
    std::string banner;           ///< what BookSim prints as it builds the network

    [[nodiscard]] const Wiring& wiring() const { return topology.wiring; }

    /// Of all subnets together.
    [[nodiscard]] std::optional<double> capacity() const {
        return topology.capacity ? std::optional(*topology.capacity * subnets) : std::nullopt;
    }

    /// An anynet may be in pieces with nothing dead.
    [[nodiscard]] bool has_faults() const { return !faults.is_empty() || topology.is_in_pieces; }

    /// Whether a route is found one router ahead, as BookSim does with no routing delay.
    [[nodiscard]] bool routes_ahead() const {
        return router.routing_delay == 0 && !routing.reconfigure;
    }
    /// Whether a router then looks into its neighbours, so that all must take their turns in order.
    [[nodiscard]] bool routers_see_each_other() const {
        return routes_ahead() && routing.sensing == Routing::Sensing::anywhere;
    }
    [[nodiscard]] bool can_use_threads() const {
        return has_stream_per_node && !routers_see_each_other();
    }
};

struct KindsInUse {
    bool plain = true;
    bool requests_and_replies = false;
};

Model read_model(const Config& config, KindsInUse kinds);

/// A number, or for `time` the clock's, which is then announced in `banner`.
int read_seed(const Config& config, std::string_view key, std::string& banner);

}  // namespace whorl::network
