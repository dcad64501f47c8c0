#pragma once

#include <optional>
#include <string>
#include <vector>

#include "network/engine/deadlock.h"
#include "network/engine/engine.h"

namespace whorl::network {

struct Deadlock {
    Cycle found_at = 0;
    std::vector<Channel> cycle;  ///< empty if all stands still without one

    /// Whole lines.
    [[nodiscard]] std::string describe(const Fabric& fabric) const;
    void keep(auto& archive) { archive("found_at", found_at)("cycle", cycle); }
};

/// Looks for a deadlock now and then.
class Watchdog {
public:
    /// To be asked after every cycle.
    [[nodiscard]] static bool is_due(const Engine& engine) { return engine.now() % interval == 0; }
    [[nodiscard]] static std::optional<Deadlock> prove_deadlock(const Engine& engine);
    /// Likewise, but also takes it for one if no flit has moved for far longer than any delay.
    [[nodiscard]] std::optional<Deadlock> look(const Engine& engine);

    void keep(auto& archive) { archive("moves", moves_)("last_moved", last_moved_); }

private:
    static constexpr Cycle interval = 1024;

    std::int64_t moves_ = 0;
    Cycle last_moved_ = 0;
};

}  // namespace whorl::network
