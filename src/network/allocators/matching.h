// Allocators that look at the whole matrix.
#pragma once

#include <vector>

#include "network/allocator.h"
#include "network/allocators/arbiters.h"

namespace whorl::network {

/// Grants along the diagonals in turn, the highest priority first (Tamir and Chi, 1993).
class Wavefront final : public Allocator {
public:
    /// The next call starts one diagonal further, or with `skips` past the first that was granted.
    Wavefront(Matrix largest, bool skips);

    [[nodiscard]] std::size_t memory_size(Matrix /*matrix*/) const override { return 1; }
    void allocate(const Auction& auction) override;

private:
    struct Cell {
        Bid* bid = nullptr;
        int column = 0;
        int turn = 0;
    };

    bool skips_;
    std::vector<Cell> cells_;
    std::vector<bool> row_is_taken_;
    std::vector<bool> column_is_taken_;
};

/// Each row asks for its least wanted column, and each column takes a row by its pointer.
class LonelyOutput final : public Allocator {
public:
    explicit LonelyOutput(Matrix largest);

    [[nodiscard]] std::size_t memory_size(Matrix matrix) const override {
        return matrix.rows + matrix.columns;
    }
    void allocate(const Auction& auction) override;

private:
    std::vector<int> demand_;
    std::vector<Claim> of_row_;
    std::vector<Claim> of_column_;
};

/// As many matches as there can be, by shortest augmenting paths from a rotating first row.
class MaximumSize final : public Allocator {
public:
    explicit MaximumSize(Matrix largest);

    [[nodiscard]] std::size_t memory_size(Matrix /*matrix*/) const override { return 1; }
    void allocate(const Auction& auction) override;

private:
    static constexpr int nobody = -1;

    struct Row {
        std::vector<int> wanted;
        int column = nobody;
    };

    struct Column {
        int row = nobody;
        int reached_from = nobody;
    };

    /// Returns a free column that a free row can reach, if there is one.
    int search();

    std::vector<Row> rows_;
    std::vector<Column> columns_;
    std::vector<int> bidders_;
    std::vector<int> front_;
    std::vector<int> reached_;
};

}  // namespace whorl::network
