#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "network/engine/engine.h"
#include "network/fifo.h"
#include "network/traffic/classes.h"

namespace whorl::network {

struct BatchSettings {
    int size = 0;
    int most_outstanding = 0;  ///< 0 for no limit
};

/// BookSim's traffic. A source holds one packet, and has a clock of its own that stands still
/// meanwhile: so it acts as an endless queue, without storing one.
class SyntheticTraffic final : public Traffic {
public:
    /// With `batch` a node makes packets as fast as it can, whatever its process.
    SyntheticTraffic(const Engine& engine, std::span<const TrafficClass> classes,
                     std::optional<BatchSettings> batch, bool counts_queueing);

    /// Whether `learn` must hear of every packet that has ended.
    [[nodiscard]] bool needs_outcomes() const;
    void learn(const Packet& outcome);

    void begin_simulation();
    void begin_batch();
    /// Packets are marked from now on, until `stop_marking`; after that only those that are
    /// overdue.
    void start_marking() { marks_until_ = INT64_MAX; }
    void stop_marking();
    void stop() { is_running_ = false; }

    [[nodiscard]] bool has_issued_batch() const;
    /// Whether every source of a class has been seen past the end of marking.
    [[nodiscard]] bool has_caught_up(int traffic_class) const;

    void generate(Terminals& terminals) override;

    /// Of each node: how many packets it has made in this batch.
    [[nodiscard]] std::vector<std::int64_t> issued() const;

    void keep(auto& archive) { archive("is_running", is_running_)("marks_until", marks_until_); }
    void keep_bulk(Tape& tape);

private:
    /// For a packet. Only a reply knows its destination and mark.
    struct Order {
        int destination = 0;
        Cycle created = 0;
        PacketKind kind = PacketKind::any;
        bool is_marked = false;

        void keep(Tape& tape) { tape(destination, created, kind, is_marked); }
    };

    struct Node {
        std::int64_t issued = 0;
        int outstanding = 0;
        Fifo<Order> replies;

        void keep(Tape& tape) { tape(issued, outstanding, replies); }
    };

    struct Source {
        Cycle clock = 0;
        bool is_on = true;
        bool has_caught_up = false;

        void keep(Tape& tape) { tape(clock, is_on, has_caught_up); }
    };

    Source& source_of(int node, int traffic_class) {
        return sources_[node * classes_.size() + traffic_class];
    }
    void generate_plainly(Terminals& terminals);
    /// Returns whether its queue is still empty.
    bool serve(Terminals& terminals, int node, int traffic_class);
    std::optional<PacketKind> try_to_issue(int node, const TrafficClass& traffic, Source& source,
                                           Random random);
    void issue(Terminals& terminals, int node, int traffic_class, const Order& order);

    const Engine& engine_;
    std::span<const TrafficClass> classes_;
    std::optional<BatchSettings> batch_;
    bool counts_queueing_;
    std::vector<Node> nodes_;
    std::vector<Source> sources_;
    bool is_running_ = true;
    Cycle marks_until_ = -1;  ///< negative before marking starts

    /// Whether a source that is empty and up to date does nothing but draw once from the shared
    /// stream.
    bool is_plain_;
    BitSet quiet_;  ///< such sources; their clocks are not kept
};

}  // namespace whorl::network
