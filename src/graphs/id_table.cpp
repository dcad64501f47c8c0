#include "graphs/id_table.h"

#include <algorithm>
#include <cstring>
#include <new>
#include <numeric>
#include <random>
#include <utility>

#include "graphs/scan.h"

namespace whorl::graphs {
namespace {

/// Both halves of the product, so that every bit of the result depends on every bit of the factors.
std::uint64_t folded_product(std::uint64_t a, std::uint64_t b) {
    const __uint128_t product = static_cast<__uint128_t>(a) * b;
    return static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64);
}

}  // namespace

IdTable::IdTable() {
    std::random_device entropy;
    for (auto& seed : seeds_) seed = std::uint64_t{entropy()} << 32 | entropy() | 1;
}

std::uint64_t IdTable::hash_of(std::uint64_t word) const {
    constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15;
    return folded_product(folded_product(word ^ seeds_[0], seeds_[1]), golden_ratio);
}

std::uint64_t IdTable::word_of(const Id& id) const {
    if (id.text.empty()) return id.integer;
    std::uint64_t word = hash_of(id.text.size());
    std::string_view rest = id.text;
    for (; rest.size() >= 8; rest.remove_prefix(8)) {
        word = hash_of(word ^ load<std::uint64_t>(rest.data()));
    }
    std::uint64_t tail = 0;
    for (const char letter : rest) tail = tail << 8 | static_cast<unsigned char>(letter);
    return word ^ tail;
}

std::string_view IdTable::Shard::text_of(const Entry& entry) const {
    if (entry.text == 0) return {};
    const char* const start = &texts[entry.text];
    return {start, load<std::uint32_t>(start - sizeof(std::uint32_t))};
}

std::uint32_t IdTable::Shard::keep(std::string_view text) {
    if (text.empty()) return 0;
    const auto length = static_cast<std::uint32_t>(text.size());
    const std::size_t start = texts.size() + sizeof length;
    if (start > UINT32_MAX) throw std::bad_alloc();
    texts.resize(start + length);
    std::memcpy(&texts[start - sizeof length], &length, sizeof length);
    text.copy(&texts[start], length);
    return static_cast<std::uint32_t>(start);
}

void IdTable::grow(Shard& shard) const {
    std::vector<Entry> entries(2 * shard.entries.size());
    const std::size_t mask = entries.size() - 1;
    for (const Entry& entry : shard.entries) {
        if (entry.number == no_vertex) continue;
        std::size_t at = hash_of(entry.word) & mask;
        while (entries[at].number != no_vertex) at = (at + 1) & mask;
        entries[at] = entry;
    }
    shard.entries.swap(entries);
}

void IdTable::answer(Shard& shard, std::span<const Query> queries, std::span<const Id> ids,
                     std::span<std::uint64_t> numbers) {
    const auto home = [&](const Query& query) { return query.hash & (shard.entries.size() - 1); };
    for (const Query& query : queries) __builtin_prefetch(&shard.entries[home(query)]);
    if (!shard.texts.empty()) {
        for (const Query& query : queries) {
            __builtin_prefetch(&shard.texts[shard.entries[home(query)].text]);
        }
    }
    for (const Query& query : queries) {
        if (3 * shard.used > 2 * shard.entries.size()) grow(shard);
        const std::string_view text = ids[query.id].text;
        for (std::size_t at = home(query);; at = (at + 1) & (shard.entries.size() - 1)) {
            Entry& entry = shard.entries[at];
            if (entry.number == no_vertex) {
                // A number that does not fit ends the reading before it is used.
                entry = {query.word, static_cast<Vertex>(size_++), shard.keep(text)};
                ++shard.used;
            } else if (entry.word != query.word || shard.text_of(entry) != text) {
                continue;
            }
            numbers[query.id] = entry.number;
            break;
        }
    }
}

void IdTable::number(std::span<const Id> ids, std::span<std::uint64_t> numbers) {
    const auto shard_of = [](const Query& query) { return query.hash >> (64 - shard_bits); };
    std::vector<Query> queries(ids.size());
    std::array<std::size_t, shard_count + 1> starts{};
    for (std::size_t k = 0; k < ids.size(); ++k) {
        const std::uint64_t word = word_of(ids[k]);
        queries[k] = {word, hash_of(word), k};
        ++starts[shard_of(queries[k])];
    }
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<Query> by_shard(ids.size());
    for (const Query& query : queries) by_shard[--starts[shard_of(query)]] = query;

    // A shard that is busy is left for the second round.
    std::array<bool, shard_count> done{};
    for (const bool waits : {false, true}) {
        for (std::size_t k = 0; k < shard_count; ++k) {
            if (done[k] || starts[k] == starts[k + 1]) continue;
            std::unique_lock lock(shards_[k].mutex, std::try_to_lock);
            if (!lock && !waits) continue;
            if (!lock) lock.lock();
            answer(shards_[k], std::span(by_shard).subspan(starts[k], starts[k + 1] - starts[k]),
                   ids, numbers);
            done[k] = true;
        }
    }
}

std::vector<std::vector<char>> IdTable::drain(const std::function<void(const Id&, Vertex)>& visit) {
    std::vector<std::vector<char>> texts;
    for (Shard& shard : shards_) {
        for (const Entry& entry : std::exchange(shard.entries, {})) {
            if (entry.number == no_vertex) continue;
            visit({static_cast<std::int64_t>(entry.word), shard.text_of(entry)}, entry.number);
        }
        texts.push_back(std::move(shard.texts));
    }
    return texts;
}

}  // namespace whorl::graphs
