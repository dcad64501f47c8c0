#pragma once

#include <cstdint>
#include <functional>
#include <queue>
#include <vector>

#include "network/engine/engine.h"
#include "network/traffic/trace.h"

namespace whorl::network {

struct PacketFormat {
    int flit_bytes = 1;
    int longest = 1;  ///< flits of a packet

    /// Even an empty message has a head.
    [[nodiscard]] std::int64_t flits_of(std::uint64_t bytes) const {
        return bytes == 0 ? 1 : static_cast<std::int64_t>((bytes - 1) / flit_bytes + 1);
    }
};

/// Sends the messages of a trace. A node sends those that are ready one after another, the one that
/// has been ready longest first. A packet's payload is the number of its message.
class Playback final : public Traffic {
public:
    struct Counts {
        std::int64_t delivered = 0;
        std::int64_t lost = 0;    ///< of which some packet was
        std::int64_t unsent = 0;  ///< as they waited for one that never came
        Cycle last_arrival = 0;

        void keep(Tape& tape) { tape(delivered, lost, unsent, last_arrival); }
    };

    Playback(const Engine& engine, const Trace& trace, PacketFormat format);

    void generate(Terminals& terminals) override;
    void learn(const Packet& outcome);

    [[nodiscard]] const Counts& counts() const { return counts_; }
    [[nodiscard]] double fraction_done() const;
    /// The first cycle in which some node has a packet to make.
    [[nodiscard]] Cycle next_departure() const { return std::ranges::min(next_departures_); }

    void keep_bulk(Tape& tape);

private:
    struct Progress {
        Cycle ready = 0;
        std::int64_t flits_to_end = 0;
        int awaited = 0;
        bool has_failed = false;
        bool has_begun = false;

        void keep(Tape& tape) { tape(ready, flits_to_end, awaited, has_failed, has_begun); }
    };

    struct Sender {
        using Ready = std::pair<Cycle, std::size_t>;

        std::priority_queue<Ready, std::vector<Ready>, std::greater<>> ready;
        std::size_t message = 0;
        std::int64_t flits_to_send = 0;  ///< of that
        std::int64_t packets = 0;

        void keep(Tape& tape) { tape(message, flits_to_send, packets); }
    };

    void release(std::size_t message);
    void release_all_that_are_ready();
    void send_packet(Terminals& terminals, int node);
    void conclude(std::size_t message);

    const Engine& engine_;
    const Trace& trace_;
    PacketFormat format_;
    std::vector<Progress> progress_;
    std::vector<Sender> senders_;
    std::vector<Cycle> next_departures_;  ///< by node
    Counts counts_;
};

}  // namespace whorl::network
