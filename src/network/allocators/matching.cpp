#include "network/allocators/matching.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace whorl::network {

Wavefront::Wavefront(Matrix largest, bool skips)
    : skips_(skips), row_is_taken_(largest.rows), column_is_taken_(largest.columns) {}

void Wavefront::allocate(const Auction& auction) {
    if (auction.bids.empty()) return;
    const int size = std::max(auction.matrix.rows, auction.matrix.columns);
    const int start = *auction.memory;
    cells_.clear();
    for (Bid& bid : auction.bids) {
        bid.for_each_column([&](int column) {
            cells_.push_back({&bid, column, turns_until((bid.row + column) % size, start, size)});
        });
    }
    // The cells of one diagonal share no row and no column, so their order does not matter.
    std::ranges::sort(cells_, std::greater{}, [](const Cell& cell) {
        return std::tuple(cell.bid->priority, cell.bid->preference, -cell.turn);
    });
    for (const Cell& cell : cells_) {
        if (row_is_taken_[cell.bid->row] || column_is_taken_[cell.column]) continue;
        row_is_taken_[cell.bid->row] = column_is_taken_[cell.column] = true;
        cell.bid->won = cell.column;
    }
    for (const Bid& bid : auction.bids) {
        if (bid.won != Bid::lost) row_is_taken_[bid.row] = column_is_taken_[bid.won] = false;
    }
    *auction.memory = (start + (skips_ ? cells_.front().turn : 0) + 1) % size;
}

LonelyOutput::LonelyOutput(Matrix largest)
    : demand_(largest.columns),
      of_row_(largest.rows, no_claim),
      of_column_(largest.columns, no_claim) {}

void LonelyOutput::allocate(const Auction& auction) {
    const Matrix matrix = auction.matrix;
    std::uint16_t* row_pointers = auction.memory;
    std::uint16_t* column_pointers = auction.memory + matrix.rows;
    for (const Bid& bid : auction.bids) bid.for_each_column([&](int column) { ++demand_[column]; });
    for (const Bid& bid : auction.bids) {
        bid.for_each_column([&](int column) {
            const int rank = turns_until(column, row_pointers[bid.row], matrix.columns);
            of_row_[bid.row] = std::min(of_row_[bid.row], claim_of(-demand_[column], rank, column));
        });
    }
    for (const Bid& bid : auction.bids) {
        bid.for_each_column([&](int column) { demand_[column] = 0; });
        const int column = client_of(of_row_[bid.row]);
        const int rank = turns_until(bid.row, column_pointers[column], matrix.rows);
        of_column_[column] = std::min(of_column_[column], claim_of(0, rank, bid.row));
    }
    for (Bid& bid : auction.bids) {
        const int column = client_of(of_row_[bid.row]);
        if (!bid.asks_for(column)) continue;
        of_row_[bid.row] = no_claim;
        if (client_of(of_column_[column]) != bid.row) continue;
        of_column_[column] = no_claim;
        bid.won = column;
        row_pointers[bid.row] = next_after(row_pointers[bid.row], matrix.columns);
        column_pointers[column] = next_after(column_pointers[column], matrix.rows);
    }
}

MaximumSize::MaximumSize(Matrix largest) : rows_(largest.rows), columns_(largest.columns) {}

int MaximumSize::search() {
    for (const int column : reached_) columns_[column].reached_from = nobody;
    reached_.clear();
    front_.clear();
    std::ranges::copy_if(bidders_, std::back_inserter(front_),
                         [&](int row) { return rows_[row].column == nobody; });
    for (std::size_t done = 0; done < front_.size(); ++done) {
        const int row = front_[done];
        for (const int wanted : rows_[row].wanted) {
            Column& column = columns_[wanted];
            if (column.reached_from != nobody) continue;
            column.reached_from = row;
            reached_.push_back(wanted);
            if (column.row == nobody) return wanted;
            front_.push_back(column.row);
        }
    }
    return nobody;
}

void MaximumSize::allocate(const Auction& auction) {
    const int start =
        std::exchange(*auction.memory, next_after(*auction.memory, auction.matrix.rows));
    bidders_.clear();
    for (const Bid& bid : auction.bids) {
        std::vector<int>& wanted = rows_[bid.row].wanted;
        if (wanted.empty()) bidders_.push_back(bid.row);
        bid.for_each_column([&](int column) { wanted.push_back(column); });
    }
    std::ranges::sort(bidders_, {},
                      [&](int row) { return turns_until(row, start, auction.matrix.rows); });
    for (const int row : bidders_) std::ranges::sort(rows_[row].wanted);

    for (int found = search(); found != nobody; found = search()) {
        for (int column = found; column != nobody;) {
            const int row = columns_[column].row = columns_[column].reached_from;
            column = std::exchange(rows_[row].column, column);
        }
    }
    for (Bid& bid : auction.bids) {
        Row& row = rows_[bid.row];
        row.wanted.clear();
        if (!bid.asks_for(row.column)) continue;
        bid.won = std::exchange(row.column, nobody);
        columns_[bid.won].row = nobody;
    }
}

}  // namespace whorl::network
