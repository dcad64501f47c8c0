// An arbiter puts its `size` clients in an order, in which a lower rank comes first.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "network/allocator.h"
#include "network/input/value.h"

namespace whorl::network {

/// Orders claims as numbers: by priority, then by rank. The least wins, and tells its client.
using Claim = std::uint64_t;

inline constexpr Claim no_claim = UINT64_MAX;

inline Claim claim_of(std::int32_t priority, int rank, int client) {
    const std::uint32_t demerit = std::uint32_t{INT32_MAX} - static_cast<std::uint32_t>(priority);
    return Claim{demerit} << 32 | static_cast<Claim>(rank) << 16 | static_cast<Claim>(client);
}

/// Of `no_claim`, a number that no client has.
inline int client_of(Claim claim) { return static_cast<std::uint16_t>(claim); }

struct RoundRobin {
    static std::size_t memory_size(int /*size*/) { return 1; }

    /// Counting round 2^16 gives the same order as counting round `size`.
    static int rank(const std::uint16_t* memory, int /*size*/, int client) {
        return static_cast<std::uint16_t>(client - *memory);
    }

    static void serve_if(bool has_won, std::uint16_t* memory, int /*size*/, int client) {
        *memory = choose<int>(has_won, client + 1, *memory);
    }

    /// The column of lowest rank.
    static int first_of(const std::uint16_t* memory, int /*size*/, int first_column,
                        std::uint64_t columns) {
        const auto passed = static_cast<unsigned>(*memory - first_column);
        const auto ahead =
            choose<std::uint64_t>(passed < 64, columns & UINT64_MAX << passed % 64, 0);
        return first_column + std::countr_zero(choose(ahead != 0, ahead, columns));
    }
};

/// `round_robin`, `matrix` (the least recently served first), or `tree(groups,arbiter)`, in which
/// one arbiter chooses a group and another the client in it.
class ArbiterTree {
public:
    explicit ArbiterTree(Value name);

    [[nodiscard]] bool is_round_robin() const { return groups_.empty() && !is_matrix_; }

    /// Throws InputError if the groups do not divide the clients.
    [[nodiscard]] std::size_t memory_size(int size) const;
    [[nodiscard]] int rank(const std::uint16_t* memory, int size, int client) const;
    void serve_if(bool has_won, std::uint16_t* memory, int size, int client) const;
    [[nodiscard]] int first_of(const std::uint16_t* memory, int size, int first_column,
                               std::uint64_t columns) const;

private:
    /// Calls `visit(offset of its memory, its size, its client)` for each plain arbiter on the way
    /// to a client, from the top. Returns the size of the memory of all.
    template <class Visit>
    std::size_t descend(int size, int client, const Visit& visit) const;

    Value name_;
    std::vector<int> groups_;  ///< from the outermost tree inwards
    bool is_matrix_ = false;
};

}  // namespace whorl::network
