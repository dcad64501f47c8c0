#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <numeric>
#include <span>
#include <vector>

#include "network/engine/mail.h"
#include "network/engine/shared_buffers.h"
#include "network/routing.h"

namespace whorl::network {

/// What each output knows of the buffer at the far end: the slots in use, and the virtual channels
/// that a packet owns. Threads may use different ports at once.
class Credits {
public:
    /// `round_trips` has, for each port, the cycles until a credit can be back. `now` is the clock.
    Credits(const RouterSettings& settings, const std::vector<int>& round_trips, const Cycle& now);

    static double bytes_per_port(const RouterSettings& settings);

    [[nodiscard]] int used(int port, int vc) const { return used_[index(port, vc)]; }
    [[nodiscard]] int used(int port) const {
        return std::accumulate(&used_[index(port, 0)], &used_[index(port, 0)] + vcs_, 0);
    }

    [[nodiscard]] bool is_full(int port, int vc) const {
        if (shared_ && shared_->is_full(port, vc, used(port, vc))) return true;
        return used(port, vc) >= depth_;
    }
    /// Whether another flit has taken the last common slot since `is_full` was asked.
    [[nodiscard]] bool would_overflow(int port, int vc) const {
        return shared_ && !shared_->has_slot(port, vc);
    }
    /// Whether a packet would not have to wait behind another one.
    [[nodiscard]] bool fits(int port, int vc, int flits) const {
        return used(port, vc) == 0 || (!shared_ && used(port, vc) + flits <= depth_);
    }
    [[nodiscard]] bool shares_slots() const { return shared_ != nullptr; }

    /// Bit i tells of channel 64 `word` + i.
    [[nodiscard]] std::uint64_t free_vcs(int port, int word) const {
        return ~owned_[word_of(port, 64 * word)];
    }
    [[nodiscard]] bool is_free(int port, int vc) const {
        return (owned_[word_of(port, vc)] & bit_of(vc)) == 0;
    }

    void take(int port, int vc) {
        owned_[word_of(port, vc)] |= bit_of(vc);
        if (shared_) shared_->take(port);
    }

    void spend(int port, int vc, bool is_tail) {
        ++used_[index(port, vc)];
        if (shared_) shared_->spend(port, vc, used(port, vc));
        if (shared_ || waits_for_tail_credit_) {
            if (is_tail) end_packet(port, vc);
        } else {
            owned_[word_of(port, vc)] &= ~choose<std::uint64_t>(is_tail, bit_of(vc), 0);
        }
    }

    /// Its owner will send no more flits.
    void end_packet(int port, int vc) {
        if (shared_) shared_->end_packet(port, vc);
        if (waits_for_tail_credit_ && used(port, vc) > 0) {
            tail_is_sent_[word_of(port, vc)] |= bit_of(vc);
        } else {
            owned_[word_of(port, vc)] &= ~bit_of(vc);
        }
    }

    void refund(int port, int vc) {
        const bool is_empty = --used_[index(port, vc)] == 0;
        if (waits_for_tail_credit_ && is_empty) {
            const std::uint64_t released = tail_is_sent_[word_of(port, vc)] & bit_of(vc);
            tail_is_sent_[word_of(port, vc)] ^= released;
            owned_[word_of(port, vc)] ^= released;
        }
        if (shared_) shared_->refund(port, vc, is_empty && !is_free(port, vc));
    }

    void refund(std::span<const CreditArrival> credits) {
        if (shared_ || waits_for_tail_credit_) {
            for (const auto [port, vc] : credits) refund(port, vc);
        } else {
            for (const auto [port, vc] : credits) --used_[index(port, vc)];
        }
    }

    void keep(Tape& tape) {
        tape(used_, owned_, tail_is_sent_);
        if (shared_) tape(*shared_);
    }

private:
    [[nodiscard]] std::size_t index(int port, int vc) const { return port * vcs_ + vc; }
    [[nodiscard]] std::size_t word_of(int port, int vc) const {
        return port * words_ + static_cast<unsigned>(vc) / 64;
    }
    static std::uint64_t bit_of(int vc) {
        return std::uint64_t{1} << (static_cast<unsigned>(vc) % 64);
    }

    std::size_t vcs_;
    std::size_t words_;  ///< of each port
    int depth_;
    bool waits_for_tail_credit_;
    std::vector<std::uint16_t> used_;
    std::vector<std::uint64_t> owned_;
    std::vector<std::uint64_t> tail_is_sent_;
    std::unique_ptr<SharedBuffers> shared_;  ///< null if each channel has its own slots
};

}  // namespace whorl::network
