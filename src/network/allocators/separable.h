#pragma once

#include <algorithm>
#include <type_traits>
#include <utility>
#include <vector>

#include "network/allocator.h"
#include "network/allocators/arbiters.h"

namespace whorl::network {

enum class Side { rows, columns };

/// Two rounds of arbiters: each of the `First` side picks a request, and each of the other side one
/// of those picked. Only a match moves them on. iSLIP with one iteration is of this kind.
///
/// Who wins is as good as random, so the loops select where they could branch. Whoever has won a
/// row or a column clears its claim, which leaves all clear for the next call.
template <class Arbiter, Side First, bool WeighsPriorities = true>
class Separable final : public Allocator {
public:
    Separable(Matrix largest, Arbiter arbiter)
        : arbiter_(std::move(arbiter)),
          of_row_(largest.rows, no_claim),
          of_column_(largest.columns, no_claim),
          demands_(largest.columns) {}

    [[nodiscard]] std::size_t memory_size(Matrix matrix) const override {
        return matrix.rows * arbiter_.memory_size(matrix.columns) +
               matrix.columns * arbiter_.memory_size(matrix.rows);
    }

    [[nodiscard]] bool can_join_routers() const override {
        return std::is_same_v<Arbiter, RoundRobin>;
    }

    void allocate(const Auction& auction) override {
        if (auction.has_single_columns)
            return First == Side::rows ? rows_first<true>(auction) : columns_first<true>(auction);
        First == Side::rows ? rows_first<false>(auction) : columns_first<false>(auction);
    }

private:
    /// Those of one auction. With `Single`, each bid is for one column.
    template <bool Single>
    class Arbiters {
    public:
        Arbiters(const Arbiter& arbiter, const Auction& auction)
            : arbiter_(arbiter),
              matrix_(auction.matrix),
              row_size_(arbiter.memory_size(matrix_.columns)),
              column_size_(arbiter.memory_size(matrix_.rows)),
              of_rows_(auction.memory),
              of_columns_(auction.memory + matrix_.rows * row_size_) {}

        static bool asks_for(const Bid& bid, int column) {
            return Single ? column == bid.first_column : bid.asks_for(column);
        }

        /// For the best of `columns`; if there are none, for any.
        [[nodiscard]] Claim claim_on_row(const Bid& bid, std::uint64_t columns) const {
            const int column =
                Single ? bid.first_column
                       : arbiter_.first_of(of_row(bid), matrix_.columns, bid.first_column,
                                           columns != 0 ? columns : 1);
            return claim_of(WeighsPriorities ? bid.preference : 0,
                            arbiter_.rank(of_row(bid), matrix_.columns, column), column);
        }

        [[nodiscard]] Claim claim_on_column(const Bid& bid, int column) const {
            return claim_of(WeighsPriorities ? bid.priority : 0,
                            arbiter_.rank(of_column(column), matrix_.rows, bid.row), bid.row);
        }

        void match_if(bool has_won, Bid& bid, int column) const {
            bid.won = choose(has_won, column, Bid::lost);
            arbiter_.serve_if(has_won, of_row(bid), matrix_.columns, column);
            arbiter_.serve_if(has_won, of_column(column), matrix_.rows, bid.row);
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

    /// Of the bids with one first column.
    struct Demand {
        std::uint64_t once = 0;
        std::uint64_t twice = 0;
    };

    static void press(Claim& best, Claim claim) { best = std::min(best, claim); }
    static Claim void_if(bool is_void, Claim claim) { return claim | -static_cast<Claim>(is_void); }

    /// Returns whether the row has chosen this bid, and then its column; else any column of the
    /// bid.
    template <bool Single>
    std::pair<bool, int> take_choice_of_row(const Bid& bid) {
        Claim& claim = of_row_[bid.row];
        const int column = client_of(claim);
        const bool is_chosen = Arbiters<Single>::asks_for(bid, column);
        claim = void_if(is_chosen, claim);
        return {is_chosen,
                Single ? bid.first_column : choose<int>(is_chosen, column, bid.first_column)};
    }

    bool take_choice_of_column(const Bid& bid, int column, bool has_claimed = true) {
        Claim& claim = of_column_[column];
        const bool is_chosen = both(has_claimed, client_of(claim) == bid.row);
        claim = void_if(is_chosen, claim);
        return is_chosen;
    }

    template <bool Single>
    void rows_first(const Auction& auction) {
        const Arbiters<Single> arbiters(arbiter_, auction);
        const std::span<Bid> bids = auction.bids;
        for (const Bid& bid : bids)
            press(of_row_[bid.row], arbiters.claim_on_row(bid, bid.columns));
        for (Bid& bid : bids) {
            const auto [is_chosen, column] = take_choice_of_row<Single>(bid);
            bid.won = choose(is_chosen, column, Bid::lost);
            press(of_column_[column], void_if(!is_chosen, arbiters.claim_on_column(bid, column)));
        }
        for (Bid& bid : bids) {
            const int column = Single ? bid.first_column : std::max<int>(bid.won, bid.first_column);
            arbiters.match_if(take_choice_of_column(bid, column, bid.won != Bid::lost), bid,
                              column);
        }
    }

    /// Calls `visit` with each of the bid's columns that another bid wants too.
    template <bool Single, class Visit>
    void for_each_contested(const Bid& bid, const Visit& visit) const {
        if (Single) return visit(bid.first_column);
        for_each_bit(bid.columns & demands_[bid.first_column].twice, bid.first_column, visit);
    }

    template <bool Single>
    void columns_first(const Auction& auction) {
        const Arbiters<Single> arbiters(arbiter_, auction);
        const std::span<Bid> bids = auction.bids;
        for (const Bid& bid : bids.first(Single ? 0 : bids.size())) {
            Demand& demand = demands_[bid.first_column];
            demand = {demand.once | bid.columns, demand.twice | (demand.once & bid.columns)};
        }
        for (const Bid& bid : bids) {
            for_each_contested<Single>(bid, [&](int column) {
                press(of_column_[column], arbiters.claim_on_column(bid, column));
            });
        }
        for (const Bid& bid : bids) {
            std::uint64_t granted = Single ? 1 : bid.columns;
            for_each_contested<Single>(bid, [&](int column) {
                granted ^= static_cast<std::uint64_t>(!take_choice_of_column(bid, column))
                           << (column - bid.first_column);
            });
            press(of_row_[bid.row], void_if(granted == 0, arbiters.claim_on_row(bid, granted)));
        }
        for (Bid& bid : bids) {
            const auto [is_chosen, column] = take_choice_of_row<Single>(bid);
            arbiters.match_if(is_chosen, bid, column);
            if (!Single) demands_[bid.first_column] = {};
        }
    }

    Arbiter arbiter_;
    std::vector<Claim> of_row_;
    std::vector<Claim> of_column_;
    std::vector<Demand> demands_;
};

}  // namespace whorl::network
