#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "network/allocator.h"

namespace whorl::network {

/// The bids of one auction.
class BidList {
public:
    BidList(std::size_t capacity, std::size_t rows)
        : bids_(capacity), latest_(rows * buckets_per_row) {}

    void clear() { first_serial_ += std::exchange(count_, 0); }
    [[nodiscard]] std::span<Bid> all() { return {bids_.data(), count_}; }

    /// Without a branch, as a bid for no column is written and then left out.
    void add(const Bid& bid) {
        bids_[count_] = bid;
        count_ += bid.columns != 0 ? 1 : 0;
    }

    /// Adds a bid for one column, unless its cell has one; then returns that.
    Bid* add_if_first(const Bid& bid) {
        std::uint32_t& latest =
            latest_[bid.row * buckets_per_row + bid.first_column % buckets_per_row];
        for (std::uint32_t serial = latest; serial - first_serial_ < count_;) {
            Bid& earlier = bids_[serial - first_serial_];
            if (earlier.first_column == bid.first_column && earlier.row == bid.row) return &earlier;
            if (earlier.previous - first_serial_ >= serial - first_serial_) break;
            serial = earlier.previous;
        }
        bids_[count_] = bid;
        bids_[count_].previous = std::exchange(latest, first_serial_ + count_);
        ++count_;
        return nullptr;
    }

private:
    static constexpr std::size_t buckets_per_row = 8;

    std::vector<Bid> bids_;
    std::size_t count_ = 0;
    /// Bids are numbered on from one auction to the next, so that `latest_` needs no clearing.
    std::uint32_t first_serial_ = 1;
    std::vector<std::uint32_t> latest_;
};

}  // namespace whorl::network
