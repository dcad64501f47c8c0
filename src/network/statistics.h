#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "network/packet.h"
#include "network/tape.h"

namespace whorl::network {

/// Whole numbers from 0 up. Merging is exact, so the order of adding never shows.
class Tally {
public:
    void add(std::int64_t value) {
        ++count_;
        sum_ += value;
        least_ = std::min(least_, value);
        greatest_ = std::max(greatest_, value);
        const std::size_t bin = value < exact_below ? value : bin_of(value);
        if (bin >= bins_.size()) bins_.resize(2 * bin + 1);
        ++bins_[bin];
    }

    void merge(const Tally& other);
    void keep(Archive& archive);

    [[nodiscard]] std::int64_t count() const { return count_; }
    [[nodiscard]] std::int64_t sum() const { return sum_; }
    [[nodiscard]] bool is_exceeded_by(std::int64_t value) const { return value > greatest_; }

    // Without values these are NaN, with the signs that BookSim prints.
    [[nodiscard]] double min() const;
    [[nodiscard]] double mean() const;
    [[nodiscard]] double max() const;

    /// The least value that this share of all do not exceed. Above 4096 it is up to 0.05% too low.
    [[nodiscard]] double quantile(double share) const;
    /// Of width 1. The last bin takes all that is beyond.
    [[nodiscard]] std::vector<std::int64_t> histogram(std::size_t bins) const;

private:
    static constexpr std::int64_t exact_below = 4096;

    static std::size_t bin_of(std::int64_t value);
    static std::int64_t floor_of(std::size_t bin);

    std::int64_t count_ = 0;
    std::int64_t sum_ = 0;
    std::int64_t least_ = INT64_MAX;
    std::int64_t greatest_ = -1;
    std::vector<std::int64_t> bins_;
};

/// A packet or a flit, and its place in the order of all arrivals.
struct Witness {
    std::int64_t id = -1;
    std::int64_t order = -1;

    void keep(auto& archive) { archive("id", id)("order", order); }
};

/// Of one class, since the statistics were last cleared.
struct Latencies {
    Tally packet;
    Tally network;
    Tally flit;
    Tally fragmentation;
    Tally hops;
    Witness slowest_packet;
    Witness slowest_flit;

    void merge(const Latencies& other);
    void keep(Archive& archive);
};

/// Of one class at one node, likewise.
struct NodeCounts {
    std::int64_t sent_packets = 0;
    std::int64_t accepted_packets = 0;
    std::int64_t sent_flits = 0;
    std::int64_t accepted_flits = 0;

    void keep(Tape& tape) { tape(sent_packets, accepted_packets, sent_flits, accepted_flits); }
};

/// Of one class from one node to another, likewise.
struct PairCounts {
    std::int64_t packets = 0;
    std::int64_t flits = 0;
    std::int64_t packet_latency = 0;
    std::int64_t network_latency = 0;
    std::int64_t flit_latency = 0;

    void keep(Tape& tape) { tape(packets, flits, packet_latency, network_latency, flit_latency); }
};

/// Of one class: what has been generated and has not ended yet.
struct InFlight {
    std::int64_t flits = 0;
    std::int64_t marked_flits = 0;
    std::uint64_t sum_of_creations = 0;  ///< over the flits; it may wrap

    /// `count` is negative for flits that leave.
    void add(const Packet& packet, std::int64_t count) {
        flits += count;
        marked_flits += packet.is_marked ? count : 0;
        sum_of_creations += static_cast<std::uint64_t>(count) * packet.created;
    }

    void merge(const InFlight& other);
    void keep(Archive& archive);

    [[nodiscard]] double sum_of_ages(Cycle now) const {
        return static_cast<double>(static_cast<std::uint64_t>(flits) * now - sum_of_creations);
    }
};

/// Of the whole run.
struct Accounts {
    std::int64_t generated = 0;                     ///< packets
    std::array<std::int64_t, final_fates> ended{};  ///< by their fate
    std::int64_t restarted = 0;
    std::int64_t injected_flits = 0;
    std::int64_t flit_hops = 0;
    std::int64_t ended_flits = 0;
    Witness last_packet;
    Witness last_flit;
    bool met_defect = false;

    void merge(const Accounts& other);
    void keep(Archive& archive);
    [[nodiscard]] std::int64_t delivered() const { return ended.front(); }
    [[nodiscard]] std::int64_t lost() const;
    [[nodiscard]] std::int64_t in_flight() const { return generated - delivered() - lost(); }
};

}  // namespace whorl::network
