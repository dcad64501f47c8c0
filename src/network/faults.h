#pragma once

#include <cstdint>
#include <vector>

#include "network/packet.h"
#include "network/random.h"
#include "network/topology.h"

namespace whorl::network {

/// What dies in one cycle, in every subnet.
struct Fault {
    Cycle cycle = 0;
    std::vector<int> channels;  ///< by the port whose output they are
    std::vector<int> routers;
};

struct FaultPlan {
    std::vector<Socket> flagged;  ///< by `link_failures`; they still carry flits
    std::vector<Fault> faults;    ///< in the order of their cycles

    [[nodiscard]] bool is_empty() const { return flagged.empty() && faults.empty(); }
    [[nodiscard]] bool strikes_during_run() const {
        return !faults.empty() && faults.back().cycle > 0;
    }
};

/// `streams` are those of the time before the run is seeded.
FaultPlan read_fault_plan(const Config& config, const Topology& topology, int seed,
                          SharedStreams& streams);

/// What is alive at one time.
class Health {
public:
    /// Nothing is dead yet. `wiring` outlives it.
    Health(const Wiring& wiring, const std::vector<Socket>& flagged);

    void suffer(const Fault& fault);

    [[nodiscard]] const Wiring& wiring() const { return *wiring_; }
    /// Of a port's output. One that leads nowhere is dead too.
    [[nodiscard]] bool is_dead(int port) const { return is_dead_[port]; }
    [[nodiscard]] bool is_faulty(int port) const { return is_dead_[port] || is_flagged_[port]; }
    [[nodiscard]] bool is_router_dead(int router) const { return is_router_dead_[router]; }

    [[nodiscard]] bool can_send(int node) const {
        return !is_router_dead(wiring_->router_of(wiring_->entry(node)));
    }
    /// The same for two routers if live links join them, whichever way these point.
    [[nodiscard]] std::uint32_t component(int router) const { return components_[router]; }
    [[nodiscard]] bool are_in_one_component(int source, int destination) const;
    /// Whether live channels lead from one node to another.
    [[nodiscard]] bool are_connected(int source, int destination) const;
    /// Why a packet between two nodes is lost, if it has no way on.
    [[nodiscard]] Fate cause_of_loss(int source, int destination) const;

private:
    void find_components();
    void find_one_way_paths();

    const Wiring* wiring_;
    std::vector<bool> is_flagged_;
    std::vector<bool> is_dead_;
    std::vector<bool> is_router_dead_;
    std::vector<std::uint32_t> components_;
    /// Only where links are one-way: for each router a bit for each node that it leads to.
    std::vector<std::vector<std::uint64_t>> leads_to_;
};

}  // namespace whorl::network
