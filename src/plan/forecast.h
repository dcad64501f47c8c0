// The time of a step, from its messages and its work.
#pragma once

#include <cstdint>
#include <vector>

#include "grid/routine.h"
#include "plan/machine.h"

namespace whorl::plan {

/// The messages of one decomposition on a machine, whose nodes take the ranks in their order.
class Traffic {
public:
    Traffic(const grid::Routine& routine, const grid::Decomposition& decomposition,
            const Machine& machine, int flits, bool with_faults);

    /// In seconds of a step. Every rank waits for the slowest in each round.
    struct Times {
        [[nodiscard]] double step() const { return compute + copies + network + reductions; }

        double compute = 0;
        double copies = 0;   ///< packing halos, and unpacking them
        double network = 0;  ///< waiting for those of other nodes, after the interior is done
        double reductions = 0;
        double travel = 0;  ///< of those halos, hidden or not
    };
    [[nodiscard]] Times times(double compute_seconds) const;

    // Of a step, and all ranks.
    [[nodiscard]] std::int64_t messages() const { return links_ * std::ssize(routine_.rounds); }
    [[nodiscard]] std::int64_t bytes() const { return points_ * point_bytes(); }
    [[nodiscard]] std::vector<Delivery::Load> busiest_links() const;
    /// Of the fullest rank: for what it sends, and for what it receives.
    [[nodiscard]] double buffer_bytes() const;

private:
    /// Of all rounds together.
    [[nodiscard]] std::int64_t point_bytes() const;

    grid::Routine routine_;
    const Machine& machine_;
    std::int64_t links_ = 0, points_ = 0, most_points_ = 0;
    double interior_share_ = 1;
    Delivery halo_;  ///< with a byte for each point
    double reduction_seconds_ = 0;
};

/// The cells of the largest.
Patch::Corner block_of(const grid::Decomposition& decomposition, const Patch::Corner& points);

}  // namespace whorl::plan
