#pragma once

#include <cstddef>
#include <vector>

#include "network/fifo.h"
#include "network/packet.h"
#include "network/router_settings.h"

namespace whorl::network {

/// The policies under which a port's virtual channels draw on pools and then on common slots
/// (Becker, Jiang, Michelogiannakis and Dally, 2012). `used` is always that of the one channel.
class SharedBuffers {
public:
    SharedBuffers(BufferSettings settings, const std::vector<int>& round_trips, const Cycle& now);

    static std::size_t bytes_per_vc() { return sizeof(Channel) + sizeof(int); }

    [[nodiscard]] bool has_slot(int port, int vc) const;
    [[nodiscard]] bool is_full(int port, int vc, int used) const;

    void take(int port);
    void spend(int port, int vc, int used);
    void end_packet(int port, int vc);
    /// With `reserve` the slot is kept for the packet that owns the channel.
    void refund(int port, int vc, bool reserve);

    void keep(Tape& tape) { tape(ports_, channels_, pools_used_); }

private:
    struct Port {
        int common_used = 0;
        int packets = 0;
        int quota = 0;  ///< of each channel
        int shortest_round_trip = 0;

        void keep(Tape& tape) { tape(common_used, packets, quota); }
    };

    struct Channel {
        int reserved = 0;
        int untimed_credits = 0;  ///< that are due before the timed one
        Cycle round_trip = -1;    ///< smoothed
        Fifo<Cycle> sent;         ///< when the timed flits left

        void keep(Tape& tape) { tape(reserved, untimed_credits, round_trip, sent); }
    };

    [[nodiscard]] std::size_t channel_index(int port, int vc) const {
        return port * settings_.pool_of_vc.size() + vc;
    }
    [[nodiscard]] std::size_t pool_index(int port, int vc) const {
        return port * settings_.pool_sizes.size() + settings_.pool_of_vc[vc];
    }
    [[nodiscard]] int pool_size(int vc) const {
        return settings_.pool_sizes[settings_.pool_of_vc[vc]];
    }
    [[nodiscard]] bool has_feedback() const {
        return settings_.policy >= BufferSettings::Policy::feedback;
    }
    [[nodiscard]] Cycle smoothed_round_trip(const Channel& channel) const;
    [[nodiscard]] Cycle quota_by_feedback(int port, int vc) const;
    void free_slot(int port, int vc);
    void update_quota(Port& port) const;

    BufferSettings settings_;
    const Cycle& now_;
    std::vector<Port> ports_;
    std::vector<Channel> channels_;
    std::vector<int> pools_used_;
};

}  // namespace whorl::network
