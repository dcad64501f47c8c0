// The butterfly: n stages of k x k routers. With one stage it is a crossbar.
#include <cmath>

#include "network/limits.h"
#include "network/topology.h"

namespace whorl::network {

Topology make_fly(const Config& config) {
    const int k = config["k"].integer(1);
    const int n = config["n"].integer(1, most_dimensions);
    check_size(config, n * std::pow(k, n - 1), k, std::pow(k, n));
    const int per_stage = power(k, n - 1);

    Wiring wiring(per_stage * k);
    wiring.add_routers(n * per_stage, k);
    for (int node = 0; node < wiring.nodes(); ++node) {
        wiring.attach(node, {node / k, node % k}, {(n - 1) * per_stage + node / k, node % k});
    }
    std::vector<int> weights(n);  // of the destination's digit that each stage settles
    for (int stage = 0; stage < n; ++stage) weights[stage] = power(k, n - 1 - stage);
    for (int router = 0; router < (n - 1) * per_stage; ++router) {
        const int weight = weights[router / per_stage + 1];
        const int digit = router / weight % k;
        for (int port = 0; port < k; ++port) {
            wiring.connect({router, port}, {router + per_stage + (port - digit) * weight, digit});
        }
    }
    const auto dest_tag = [=](Hop& hop) {
        hop.offer(hop.destination / weights[hop.router / per_stage] % k, hop.vcs);
    };
    return {.wiring = std::move(wiring),
            .routings = {{"dest_tag", {.route = dest_tag, .is_fixed = true}}},
            .capacity = 1};
}

}  // namespace whorl::network
