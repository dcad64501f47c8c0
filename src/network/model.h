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

    /// Whether the order in which routers find routes shows in the results.
    [[nodiscard]] bool routes_from_shared_stream() const {
        return !routing.is_fixed && !has_stream_per_node;
    }
    /// Whether a route is found one router ahead, as BookSim does with no routing delay. Where that
    /// cannot show, it is found on arrival, in no time.
    [[nodiscard]] bool routes_ahead() const {
        return router.routing_delay == 0 &&
               (routes_from_shared_stream() || router.queues_by_next_output);
    }
    /// Routing ahead may read the credits of another thread's router.
    [[nodiscard]] bool can_use_threads() const {
        return has_stream_per_node && (routing.is_fixed || !routes_ahead());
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
