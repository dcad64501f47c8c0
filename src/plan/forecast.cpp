#include "plan/forecast.h"

#include <algorithm>
#include <map>

namespace whorl::plan {
namespace {

/// By recursive doubling: first among the ranks of a node, and then among the nodes.
double reduction_seconds(int ranks, const Machine& machine, bool with_faults) {
    const int nodes = (ranks - 1) / machine.ranks_per_node + 1;
    std::vector<Transfer> transfers;
    for (int node = 0; node < nodes; ++node) {
        for (int apart = 1; apart < nodes; apart *= 2) {
            if ((node ^ apart) < nodes) transfers.push_back({node, node ^ apart, 1});
        }
    }
    // Only the lengths of their ways count.
    const Delivery delivery = machine.deliver(transfers, 1, with_faults);
    std::map<int, int> links;
    for (std::size_t n = 0; n < transfers.size(); ++n) {
        int& longest = links[transfers[n].source ^ transfers[n].destination];
        longest = std::max(longest, delivery.arrivals[n].links);
    }
    double seconds = ranks > 1 ? machine.node_latency : 0;
    for (const auto& [apart, count] : links) seconds += count * machine.link_latency;
    return seconds;
}

}  // namespace

Patch::Corner block_of(const grid::Decomposition& decomposition, const Patch::Corner& points) {
    const Patch last = decomposition.block(decomposition.count() - 1, points);
    return last.from(last.low).high;
}

Traffic::Traffic(const grid::Routine& routine, const grid::Decomposition& decomposition,
                 const Machine& machine, int flits, bool with_faults)
    : routine_(routine),
      machine_(machine),
      reduction_seconds_(reduction_seconds(decomposition.count(), machine, with_faults)) {
    std::map<std::pair<int, int>, double> between_nodes;
    for (int rank = 0; rank < decomposition.count(); ++rank) {
        std::int64_t own = 0;
        for (const grid::Border& border : grid::borders_of(decomposition, rank, routine.halo)) {
            std::int64_t points = 0;
            for (const Patch& patch : border.sent)
                points += static_cast<std::int64_t>(patch.size());
            const std::pair nodes{rank / machine.ranks_per_node,
                                  border.rank / machine.ranks_per_node};
            if (nodes.first != nodes.second) between_nodes[nodes] += static_cast<double>(points);
            own += points;
            ++links_;
        }
        points_ += own;
        most_points_ = std::max(most_points_, own);
    }
    std::vector<Transfer> transfers;
    transfers.reserve(between_nodes.size());
    for (const auto& [nodes, points] : between_nodes)
        transfers.push_back({nodes.first, nodes.second, points});
    halo_ = machine.deliver(transfers, flits, with_faults);

    const Patch::Corner block = block_of(decomposition, routine.halo.points);
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const int blocks = decomposition.blocks[axis];
        const int sides =
            blocks > 1 && routine.halo.is_periodic[axis] ? 2 : std::min(blocks - 1, 2);
        interior_share_ *=
            std::max(1 - 1.0 * sides * routine.halo.depth / static_cast<double>(block[axis]), 0.0);
    }
}

Traffic::Times Traffic::times(double compute_seconds) const {
    Times times{.compute = compute_seconds, .reductions = routine_.reductions * reduction_seconds_};
    const auto passes =
        std::ranges::count(routine_.rounds, true, &grid::Routine::Round::is_overlapped);
    for (const auto& [point_bytes, is_overlapped] : routine_.rounds) {
        const auto bytes = static_cast<double>(point_bytes);
        if (links_ > 0)
            times.copies += machine_.node_latency +
                            static_cast<double>(most_points_) * bytes / machine_.node_bandwidth;
        double travel = 0;
        for (const auto& [links, points_until] : halo_.arrivals)
            travel = std::max(travel, links * machine_.link_latency +
                                          points_until * bytes / machine_.link_bandwidth);
        const double meanwhile =
            is_overlapped ? compute_seconds * interior_share_ / static_cast<double>(passes) : 0;
        times.travel += travel;
        times.network += std::max(travel - meanwhile, 0.0);
    }
    return times;
}

std::int64_t Traffic::point_bytes() const {
    std::size_t bytes = 0;
    for (const grid::Routine::Round& round : routine_.rounds) bytes += round.point_bytes;
    return static_cast<std::int64_t>(bytes);
}

std::vector<Delivery::Load> Traffic::busiest_links() const {
    std::vector<Delivery::Load> loads = halo_.busiest;
    for (Delivery::Load& load : loads) load.bytes *= static_cast<double>(point_bytes());
    return loads;
}

double Traffic::buffer_bytes() const {
    const std::size_t largest =
        std::ranges::max(routine_.rounds, {}, &grid::Routine::Round::point_bytes).point_bytes;
    return 2 * static_cast<double>(most_points_) * static_cast<double>(largest);
}

}  // namespace whorl::plan
