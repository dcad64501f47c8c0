// Allocators match the rows of a request matrix to its columns.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string_view>

#include "network/bits.h"
#include "network/random.h"

namespace whorl::network {

class Config;

/// A row's requests for up to 64 neighbouring columns. No two bids share a cell, and two that
/// share a column have the same first column.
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
    std::uint32_t previous = 0;

    [[nodiscard]] bool asks_for(int column) const {
        const auto bit = static_cast<unsigned>(column - first_column);
        return both(bit < 64, (columns >> bit % 64 & 1) != 0);
    }

    template <class Visit>
    void for_each_column(const Visit& visit) const {
        for_each_bit(columns, first_column, visit);
    }
};

struct Matrix {
    int rows = 0;
    int columns = 0;
};

/// One call's work.
struct Auction {
    Matrix matrix;
    std::span<Bid> bids;              ///< empty if all that wait are blocked
    bool has_single_columns = false;  ///< whether each bid is sure to be for one column
    std::uint16_t* memory;            ///< the router's own, kept from call to call; all 0 at first
    Random random;
};

/// One object serves many routers in turn, so its members are only room to work in.
class Allocator {
public:
    virtual ~Allocator() = default;
    /// How many words of `Auction::memory` a router needs.
    [[nodiscard]] virtual std::size_t memory_size(Matrix matrix) const = 0;
    /// Whether many routers can be served as one, with their matrices along the diagonal of a large
    /// one. That is far quicker. It must not draw, and its memory must be a pointer for each row
    /// and then for each column, to the client whose turn it is.
    [[nodiscard]] virtual bool can_join_routers() const { return false; }
    /// Sets `won` of at most one bid of each row, and gives no column twice.
    virtual void allocate(const Auction& auction) = 0;
};

using AllocatorMaker = std::function<std::unique_ptr<Allocator>(Matrix largest)>;

/// The one that `key` names, with its parameter.
AllocatorMaker read_allocator(const Config& config, std::string_view key);

/// The steps from `pointer` round to `index`.
inline int turns_until(int index, int pointer, int size) {
    return index - pointer + choose(index < pointer, size, 0);
}

inline int next_after(int index, int size) { return index + 1 == size ? 0 : index + 1; }

}  // namespace whorl::network
