#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "network/allocator.h"

namespace whorl::network {

/// The bids of one auction. They are written in their place: copying one that has just been put
/// together stalls the processor.
class BidList {
public:
    BidList(std::size_t capacity, std::size_t rows)
        : bids_(capacity), latest_(rows * buckets_per_row) {}

    void clear() { first_serial_ += std::exchange(count_, 0); }
    [[nodiscard]] std::span<Bid> all() { return {bids_.data(), count_}; }

    /// To be filled in.
    Bid& add(std::uint64_t columns, int row, int first_column) {
        Bid& bid = bids_[count_++];
        bid.columns = columns;
        bid.row = row;
        bid.first_column = first_column;
        bid.won = Bid::lost;
        return bid;
    }

    /// The bid for one cell, and whether that has just been added.
    std::pair<Bid&, bool> find_or_add(int row, int column) {
        std::uint32_t& latest = latest_[row * buckets_per_row + column % buckets_per_row];
        for (std::size_t place = latest - first_serial_, bound = count_; place < bound;) {
            Bid& earlier = bids_[place];
            if (earlier.first_column == column && earlier.row == row) return {earlier, false};
            bound = std::exchange(place, earlier.previous - first_serial_);
        }
        bids_[count_].previous = std::exchange(latest, first_serial_ + count_);
        return {add(1, row, column), true};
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
