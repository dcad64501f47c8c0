#include "network/routing.h"

#include <algorithm>
#include <utility>

#include "network/engine/credits.h"
#include "network/faults.h"

namespace whorl::network {

int Hop::congestion(int port) const {
    return credits ? credits->used(first_port + port) : Random(random).below(100);
}

bool Hop::is_faulty(int port) const {
    return health != nullptr && health->is_faulty(health->wiring().port({router, port}));
}

int keep_live(const Health& health, int router, std::span<Choice> choices) {
    const auto end = std::remove_if(choices.begin(), choices.end(), [&](const Choice& choice) {
        return health.is_dead(health.wiring().port({router, choice.port}));
    });
    return static_cast<int>(end - choices.begin());
}

void find_route(const Routing& routing, Hop& hop) {
    routing.route(hop);
    if (hop.health)
        hop.offered = keep_live(*hop.health, hop.router, std::span(hop.choices, hop.offered));
    if (hop.offered < 2 || routing.keeps_all_choices) return;
    const auto are_equal = [](const Choice& one, const Choice& other) {
        return one.priority == other.priority;
    };
    const auto kept = static_cast<int>(
        std::unique(hop.choices, hop.choices + hop.offered, are_equal) - hop.choices);
    hop.met_defect |= std::exchange(hop.offered, kept) != kept;
}

int most_hops(const Wiring& wiring) { return std::min(4 * wiring.routers() + 64, UINT16_MAX - 1); }

}  // namespace whorl::network
