// Allocators match the rows of a request matrix to its columns.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string_view>

#include "network/random.h"

namespace whorl::network {

class Config;

/// A row's requests for up to 64 neighbouring columns. No two bids share a cell.
struct Bid {
    static constexpr int lost = -1;

    std::uint64_t columns = 1;    ///< bit i asks for `first_column` + i; at least one is set
    std::int32_t preference = 0;  ///< the row's, among its own bids; higher wins
    std::int32_t priority = 0;    ///< as the columns see it; higher wins
    std::uint16_t row = 0;
    std::uint16_t first_column = 0;
    std::int32_t won = lost;  ///< the answer: a column

    // The engine's side.
    std::uint16_t lane = 0;
    std::uint16_t port = 0;
    std::int32_t previous_in_row = -1;

    [[nodiscard]] bool asks_for(int column) const {
        const auto bit = static_cast<unsigned>(column - first_column);
        return bit < 64 && (columns >> bit & 1) != 0;
    }

    template <class Visit>
    void for_each_column(const Visit& visit) const {
        for (std::uint64_t left = columns; left != 0; left &= left - 1)
            visit(first_column + std::countr_zero(left));
    }
};

struct Matrix {
    int rows = 0;
    int columns = 0;
};

/// One call's work.
struct Auction {
    Matrix matrix;
    std::span<Bid> bids;    ///< empty if all that wait are blocked
    std::uint16_t* memory;  ///< the router's own, kept from call to call; all 0 at first
    Random random;
};

/// One object serves many routers in turn, so its members are only room to work in.
class Allocator {
public:
    virtual ~Allocator() = default;
    /// How many words of `Auction::memory` a router needs.
    [[nodiscard]] virtual std::size_t memory_size(Matrix matrix) const = 0;
    /// Sets `won` of at most one bid of each row, and gives no column twice.
    virtual void allocate(const Auction& auction) = 0;
};

using AllocatorMaker = std::function<std::unique_ptr<Allocator>(Matrix largest)>;

/// The one that `key` names, with its parameter.
AllocatorMaker read_allocator(const Config& config, std::string_view key);

/// The steps from `pointer` round to `index`.
inline int turns_until(int index, int pointer, int size) {
    return index - pointer + (index < pointer ? size : 0);
}

inline int next_after(int index, int size) { return index + 1 == size ? 0 : index + 1; }

}  // namespace whorl::network
