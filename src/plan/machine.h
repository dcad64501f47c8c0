// A machine, as a BookSim configuration with physical units describes it.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "network/input/config.h"

namespace whorl::plan {

/// Between two nodes, of those that are alive, counted from 0.
struct Transfer {
    int source = 0, destination = 0;
    double bytes = 0;
};

/// Of transfers that all begin at once.
struct Delivery {
    struct Arrival {
        int links = 0;
        double bytes_until = 0;  ///< what one link carries until the last byte is on its way
    };
    struct Load {
        std::string link;
        double bytes = 0;
    };

    std::vector<Arrival> arrivals;
    std::vector<Load> busiest;
};

class Machine {
public:
    /// Throws InputError, also if faults have cut the network in pieces.
    Machine(const Input& input, const Warn& warn);

    /// Plays them through the simulator. The most that a node sends is cut into so many flits.
    /// Throws InputError if the routing loses one, and Error `deadlock`.
    [[nodiscard]] Delivery deliver(std::span<const Transfer> transfers, int flits,
                                   bool with_faults) const;

    [[nodiscard]] int nodes() const { return static_cast<int>(living_.size()); }
    [[nodiscard]] bool has_faults() const { return has_faults_; }

    std::string name;
    int ranks_per_node = 1;
    // In bytes per second, and seconds.
    double link_bandwidth = 0, link_latency = 0, node_bandwidth = 0, node_latency = 0;

private:
    network::Config config_;
    std::vector<int> living_;
    bool has_faults_ = false;
};

}  // namespace whorl::plan
