#include "network/watchdog.h"

#include <fmt/format.h>

#include "network/limits.h"

namespace whorl::network {

std::string Deadlock::describe(const Fabric& fabric) const {
    if (cycle.empty())
        return fmt::format(
            "deadlock at cycle {}: flits are in flight, and none has moved for a long time\n",
            found_at);
    std::string text = fmt::format(
        "deadlock at cycle {}: each of these {} channels waits for the next, and the last for the "
        "first\n",
        found_at, cycle.size());
    for (const auto [port, vc] : cycle) {
        const Socket from = fabric.socket_of(port);
        const std::string name = fabric.is_node_port(port)
                                     ? fmt::format("node {} to its router", from.port)
                                     : fabric.model.wiring().describe(fabric.wired(port));
        text += fmt::format(
            "  {}, virtual channel {}{}\n", name, vc,
            fabric.model.subnets > 1 ? fmt::format(", subnet {}", fabric.subnet_of(port)) : "");
    }
    return text;
}

std::optional<Deadlock> Watchdog::prove_deadlock(const Engine& engine) {
    std::vector<Channel> cycle = find_deadlock(engine.fabric());
    if (cycle.empty()) return std::nullopt;
    return Deadlock{engine.now(), std::move(cycle)};
}

std::optional<Deadlock> Watchdog::look(const Engine& engine) {
    constexpr Cycle patience = 4 * (Wiring::longest_latency + 4 * longest_delay) + 2 * most_slots;
    const Accounts accounts = engine.accounts();
    const std::int64_t moves = accounts.injected_flits + accounts.flit_hops + accounts.ended_flits;
    if (std::exchange(moves_, moves) != moves || !engine.has_flits_in_flight())
        last_moved_ = engine.now();
    if (engine.now() - last_moved_ > patience) return Deadlock{engine.now(), {}};
    return prove_deadlock(engine);
}

}  // namespace whorl::network
