#include "graphs/slots.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "graphs/vertices.h"

namespace whorl::graphs {
namespace {

/// So many slots cost too little to ask whether they will be used.
constexpr std::uint64_t cheap_slots = 1 << 22;

/// How many different ids there may be in all, by Chao's estimate from those that a sorted sample
/// holds once and twice.
std::uint64_t estimated_variety(std::span<const std::int64_t> ids) {
    std::uint64_t different = 0;
    std::uint64_t once = 0;
    std::uint64_t twice = 0;
    for (auto run = ids.begin(); run != ids.end(); ++different) {
        const auto end = std::upper_bound(run, ids.end(), *run);
        once += end - run == 1 ? 1 : 0;
        twice += end - run == 2 ? 1 : 0;
        run = end;
    }
    return different + once * once / (2 * twice + 2);
}

}  // namespace

Slots::Slots(const Input& input, std::vector<std::int64_t> first_ids,
             std::optional<std::uint64_t> bytes)
    : input_(input), bytes_(bytes) {
    const std::size_t sampled = first_ids.size();
    std::erase_if(first_ids, [&](std::uint64_t id) { return id >= ceiling(0); });
    std::ranges::sort(first_ids);
    if (2 * first_ids.size() <= sampled) {
        is_closed_ = sampled > 0;
        return;
    }
    const std::uint64_t median = first_ids[first_ids.size() / 2];
    // The estimate falls far short for a graph with hubs, hence the wide margin.
    is_closed_ = median > std::max(cheap_slots, 512 * estimated_variety(first_ids));
    if (!is_closed_) extend_past(first_ids.back());
}

/// A file spends some bytes on each vertex, so dense ids stay below its size.
std::uint64_t Slots::ceiling(std::uint64_t offset) const {
    constexpr std::uint64_t assumed_of_a_stream = (1 << 27) + (1 << 20);
    const std::uint64_t bytes = bytes_.value_or(std::max(assumed_of_a_stream, offset));
    return std::min(bytes / 2 + (1 << 16), most_vertices / 8 * 7);
}

void Slots::extend_past(std::uint64_t id) { dense_end_ = id + id / 64 + 1024; }

bool Slots::admits(std::int64_t id, std::uint64_t offset) {
    const auto slot = static_cast<std::uint64_t>(id);
    if (slot >= dense_end_ && !is_closed_) {
        const std::scoped_lock lock(range_mutex_);
        if (slot >= dense_end_ && !is_closed_) {
            is_closed_ = slot >= std::min(ceiling(offset), std::max(cheap_slots, 16 * dense_end_));
            if (!is_closed_) extend_past(slot);
        }
    }
    return slot < dense_end_;
}

void Slots::look_up(std::span<const Id> ids, std::span<std::uint64_t> slots) {
    if (ids.empty()) return;
    if (!is_closed_) {
        const std::scoped_lock lock(range_mutex_);
        is_closed_ = true;
    }
    table_.number(ids, slots);
    if (count() > most_vertices) {
        input_.fail(fmt::format("has too many ids; at most {} are allowed", most_vertices));
    }
    const std::uint64_t first = dense_end_;
    for (std::uint64_t& slot : slots) slot += first;
}

void Slots::mark(std::span<const Edge> edges, std::size_t lane) {
    const std::scoped_lock lock(marks_[lane].mutex);
    std::vector<std::uint64_t>& bits = marks_[lane].bits;
    bits.resize(count() / 64 + 1);
    for (const Edge edge : edges) {
        bits[edge.from / 64] |= std::uint64_t{1} << edge.from % 64;
        bits[edge.to / 64] |= std::uint64_t{1} << edge.to % 64;
    }
}

std::unique_ptr<const Vertices> Slots::finish(bool are_named, const TakeEdges& take) {
    std::vector<std::uint64_t> used(count() / 64 + 1);
    for (Marks& marks : marks_) {
        const std::vector<std::uint64_t> bits = std::exchange(marks.bits, {});
        for (std::size_t k = 0; k < bits.size(); ++k) used[k] |= bits[k];
    }
    if (table_.size() == 0) return marked_vertices(std::move(used), dense_end_);
    return sorted_vertices(used, dense_end_, table_, are_named, input_.options().threads, take);
}

}  // namespace whorl::graphs
