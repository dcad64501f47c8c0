#include "network/allocators/iterative.h"

#include <algorithm>
#include <utility>

namespace whorl::network {

Iterative::Iterative(Matrix largest, Rule rule, int rounds)
    : rule_(rule), rounds_(rounds), rows_(largest.rows), columns_(largest.columns) {}

std::size_t Iterative::memory_size(Matrix matrix) const { return matrix.rows + matrix.columns; }

void Iterative::grant(const Auction& auction, const std::uint16_t* pointers) {
    for (const Bid& bid : auction.bids) {
        if (rows_[bid.row].column != Bid::lost) continue;
        bid.for_each_column([&](int column) {
            if (columns_[column].is_matched) return;
            const int rank = turns_until(bid.row, pointers[column], auction.matrix.rows);
            Claim& best = columns_[column].best;
            best =
                std::min(best, claim_of(rule_ == Rule::select ? bid.priority : 0, rank, bid.row));
            columns_[column].granted_row = client_of(best);
        });
    }
}

void Iterative::accept(const Auction& auction, const std::uint16_t* pointers) {
    for (const Bid& bid : auction.bids) {
        // In BookSim's `select` a grant stands until it is replaced, so a row may change its mind.
        const bool may_accept = rule_ == Rule::select || rows_[bid.row].column == Bid::lost;
        bid.for_each_column([&](int column) {
            columns_[column].best = no_claim;
            if (!may_accept || columns_[column].granted_row != bid.row) return;
            const int rank = turns_until(column, pointers[bid.row], auction.matrix.columns);
            Claim& best = rows_[bid.row].best;
            best =
                std::min(best, claim_of(rule_ == Rule::select ? bid.preference : 0, rank, column));
        });
    }
    for (const Bid& bid : auction.bids) {
        Row& row = rows_[bid.row];
        if (row.best == no_claim) continue;
        row.column = client_of(std::exchange(row.best, no_claim));
        columns_[row.column].is_matched = true;
    }
}

void Iterative::allocate(const Auction& auction) {
    const auto [rows, columns] = auction.matrix;
    const std::span of_rows(auction.memory, rows);
    const std::span of_columns(auction.memory + rows, columns);
    Random random = auction.random;
    for (int round = 0; round < rounds_; ++round) {
        if (rule_ == Rule::pim) {
            for (std::uint16_t& pointer : of_columns) pointer = random.below(rows);
            for (std::uint16_t& pointer : of_rows) pointer = random.below(columns);
        }
        grant(auction, of_columns.data());
        accept(auction, of_rows.data());
        if (round > 0) continue;
        for (const Bid& bid : auction.bids) {
            const int column = rows_[bid.row].column;
            if (column == Bid::lost) continue;
            of_rows[bid.row] = next_after(column, columns);
            of_columns[column] = next_after(bid.row, rows);
        }
    }
    for (Bid& bid : auction.bids) {
        if (bid.asks_for(rows_[bid.row].column))
            bid.won = std::exchange(rows_[bid.row].column, Bid::lost);
        bid.for_each_column([&](int column) { columns_[column] = {}; });
    }
}

}  // namespace whorl::network
