#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "whorl/graph.h"

namespace whorl::graphs {

/// An integer that is plainly spelled, or else a text that is not empty.
struct Id {
    std::int64_t integer = 0;
    std::string_view text;
};

/// Numbers ids as they come, from any thread.
///
/// It is many hash tables, each under a lock that is taken once for a whole batch. The hash has a
/// random seed, so no file can be made to collide.
class IdTable {
public:
    IdTable();

    /// Gives each of `ids` its number.
    void number(std::span<const Id> ids, std::span<std::uint64_t> numbers);
    [[nodiscard]] std::uint64_t size() const { return size_; }

    /// Empties the table. The texts that `visit` sees last as long as the result.
    std::vector<std::vector<char>> drain(const std::function<void(const Id&, Vertex)>& visit);

private:
    static constexpr int shard_bits = 6;
    static constexpr std::size_t shard_count = 1 << shard_bits;

    struct Entry {
        std::uint64_t word = 0;  ///< the integer, or the hash of the text
        Vertex number = no_vertex;
        std::uint32_t text =
            0;  ///< where in `texts` it starts, after its length; 0 if there is none
    };

    struct alignas(128) Shard {
        std::mutex mutex;
        std::vector<Entry> entries = std::vector<Entry>(16);
        std::size_t used = 0;
        std::vector<char> texts;

        [[nodiscard]] std::string_view text_of(const Entry& entry) const;
        std::uint32_t keep(std::string_view text);
    };

    struct Query {
        std::uint64_t word;
        std::uint64_t hash;
        std::size_t id;
    };

    [[nodiscard]] std::uint64_t word_of(const Id& id) const;
    [[nodiscard]] std::uint64_t hash_of(std::uint64_t word) const;
    void answer(Shard& shard, std::span<const Query> queries, std::span<const Id> ids,
                std::span<std::uint64_t> numbers);
    void grow(Shard& shard) const;

    std::array<std::uint64_t, 2> seeds_{};
    std::array<Shard, shard_count> shards_;
    std::atomic<std::uint64_t> size_ = 0;
};

}  // namespace whorl::graphs
