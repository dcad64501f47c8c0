#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <vector>

#include "network/packet.h"
#include "network/router_settings.h"
#include "network/tape.h"

namespace whorl::network {

/// Counts the routers' internal steps, of which a cycle has `internal_speedup` on average.
class StepClock {
public:
    explicit StepClock(const RouterSettings& settings);

    /// The most cycles from a grant of the switch to the far side of the crossbar.
    static int longest_crossing(const RouterSettings& settings);

    void end_cycle();
    void keep(auto& archive) { archive("fraction", fraction_)("steps_before", steps_before_); }

    /// The first step that is not before `cycles` from now.
    [[nodiscard]] std::int64_t first_step(int cycles = 0) const { return steps_before_[cycles]; }
    [[nodiscard]] int cycles_until(std::int64_t step) const;

private:
    void plan_cycle();

    double speedup_;
    double fraction_ = 0;
    std::deque<std::int64_t> steps_before_{0};
};

/// When flits and credits leave a router in which they can queue up: behind a slow crossbar, or
/// because the switch is faster than the links. Nothing can hold them up after the grant, so their
/// times are worked out then, and no queue is simulated. Threads may use different routers at once.
class Timetable {
public:
    struct Moment {
        std::int64_t step = -1;
        Cycle cycle = -1;

        void keep(Tape& tape) { tape(step, cycle); }
    };

    Timetable(const RouterSettings& settings, const StepClock& clock, int routers, int ports);

    static bool is_needed(const RouterSettings& settings);

    Cycle send_flit(int router, int port, Moment now);
    /// The credits of one step travel together.
    Cycle send_credit(int port, Moment now);
    /// The flits that have crossed, and wait for the link.
    [[nodiscard]] Cycle output_queue(int port, Moment now) const;

    void keep(Tape& tape) { tape(batches_, flits_, credits_); }

private:
    /// A crossbar takes the next batch only when the last has left.
    struct Batch {
        std::int64_t first_step = -1;
        Moment end;

        void keep(Tape& tape) { tape(first_step, end); }
    };

    /// Of a port's latest batches, the newest first: the step in which it crossed, and the cycle in
    /// which its last flit leaves. Two may still be to cross.
    using Departures = std::array<Moment, 3>;

    Moment cross(Batch& batch, Moment now) const;

    const StepClock& clock_;
    int crossbar_delay_;
    std::vector<Batch> batches_;
    std::vector<Departures> flits_;
    std::vector<Moment> credits_;
};

}  // namespace whorl::network
