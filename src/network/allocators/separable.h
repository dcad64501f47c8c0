#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "network/allocator.h"
#include "network/allocators/arbiters.h"

namespace whorl::network {

enum class Side { rows, columns };

/// Two rounds of arbiters: each of the `First` side picks a request, and each of the other side one
/// of those picked. Only a match moves them on. iSLIP with one iteration is of this kind.
template <class Arbiter, Side First, bool WeighsPriorities = true>
class Separable final : public Allocator {
public:
    Separable(Matrix largest, Arbiter arbiter)
        : arbiter_(std::move(arbiter)),
          of_row_(largest.rows, no_claim),
          of_column_(largest.columns, no_claim) {}

    [[nodiscard]] std::size_t memory_size(Matrix matrix) const override {
        return matrix.rows * arbiter_.memory_size(matrix.columns) +
               matrix.columns * arbiter_.memory_size(matrix.rows);
    }

    void allocate(const Auction& auction) override {
        const Arbiters arbiters(arbiter_, auction);
        if (auction.bids.size() == 1) {
            Bid& bid = auction.bids.front();
            arbiters.match(bid, arbiters.favourite(bid, bid.columns));
        } else if (First == Side::rows) {
            rows_first(arbiters, auction.bids);
        } else {
            columns_first(arbiters, auction.bids);
        }
    }

private:
    /// Those of one router.
    class Arbiters {
    public:
        Arbiters(const Arbiter& arbiter, const Auction& auction)
            : arbiter_(arbiter),
              matrix_(auction.matrix),
              row_size_(arbiter.memory_size(matrix_.columns)),
              column_size_(arbiter.memory_size(matrix_.rows)),
              of_rows_(auction.memory),
              of_columns_(auction.memory + matrix_.rows * row_size_) {}

        [[nodiscard]] int favourite(const Bid& bid, std::uint64_t columns) const {
            return arbiter_.first_of(of_row(bid), matrix_.columns, bid.first_column, columns);
        }

        [[nodiscard]] Claim claim_on_row(const Bid& bid, std::uint64_t columns) const {
            const int column = favourite(bid, columns);
            return claim_of(WeighsPriorities ? bid.preference : 0,
                            arbiter_.rank(of_row(bid), matrix_.columns, column), column);
        }

        [[nodiscard]] Claim claim_on_column(const Bid& bid, int column) const {
            return claim_of(WeighsPriorities ? bid.priority : 0,
                            arbiter_.rank(of_column(column), matrix_.rows, bid.row), bid.row);
        }

        void match(Bid& bid, int column) const {
            bid.won = column;
            arbiter_.serve(of_row(bid), matrix_.columns, column);
            arbiter_.serve(of_column(column), matrix_.rows, bid.row);
        }

    private:
        [[nodiscard]] std::uint16_t* of_row(const Bid& bid) const {
            return of_rows_ + bid.row * row_size_;
        }
        [[nodiscard]] std::uint16_t* of_column(int column) const {
            return of_columns_ + column * column_size_;
        }

        const Arbiter& arbiter_;
        Matrix matrix_;
        std::size_t row_size_;
        std::size_t column_size_;
        std::uint16_t* of_rows_;
        std::uint16_t* of_columns_;
    };

    static void press(Claim& best, Claim claim) { best = std::min(best, claim); }

    // Whoever has won a row or a column clears its claim, so that all are clear for the next call.

    void rows_first(const Arbiters& arbiters, std::span<Bid> bids) {
        for (const Bid& bid : bids)
            press(of_row_[bid.row], arbiters.claim_on_row(bid, bid.columns));
        for (Bid& bid : bids) {
            const int column = client_of(of_row_[bid.row]);
            if (!bid.asks_for(column)) continue;
            of_row_[bid.row] = no_claim;
            bid.won = column;
            press(of_column_[column], arbiters.claim_on_column(bid, column));
        }
        for (Bid& bid : bids) {
            const int column = std::exchange(bid.won, Bid::lost);
            if (column == Bid::lost || client_of(of_column_[column]) != bid.row) continue;
            of_column_[column] = no_claim;
            arbiters.match(bid, column);
        }
    }

    void columns_first(const Arbiters& arbiters, std::span<Bid> bids) {
        for (const Bid& bid : bids) {
            bid.for_each_column([&](int column) {
                press(of_column_[column], arbiters.claim_on_column(bid, column));
            });
        }
        for (const Bid& bid : bids) {
            std::uint64_t granted = 0;
            bid.for_each_column([&](int column) {
                const std::uint64_t is_granted = client_of(of_column_[column]) == bid.row ? 1 : 0;
                granted |= is_granted << (column - bid.first_column);
                of_column_[column] |= -is_granted;
            });
            if (granted != 0) press(of_row_[bid.row], arbiters.claim_on_row(bid, granted));
        }
        for (Bid& bid : bids) {
            const int column = client_of(of_row_[bid.row]);
            if (!bid.asks_for(column)) continue;
            of_row_[bid.row] = no_claim;
            arbiters.match(bid, column);
        }
    }

    Arbiter arbiter_;
    std::vector<Claim> of_row_;
    std::vector<Claim> of_column_;
};

}  // namespace whorl::network
