#include "run/census.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <functional>
#include <mutex>

#include "device/cpu/team.h"

namespace whorl::runner {
namespace {

/// Gives each thread one range of the indices below `count`.
void for_each_share(device::cpu::Team& team, std::size_t count,
                    const std::function<void(std::size_t first, std::size_t end)>& work) {
    const int shares = team.threads();
    team.run(shares, [&](int k) { work(count * k / shares, count * (k + 1) / shares); });
}

/// A histogram that is quick for the small sizes, of which alone there can be many.
class SizeTally {
public:
    void add(std::uint64_t size, std::uint64_t count = 1) {
        (size < small_.size() ? small_[size] : large_[size]) += count;
    }

    void add_to(SizeHistogram& histogram) const {
        for (std::size_t size = 1; size < small_.size(); ++size) {
            if (small_[size] > 0) histogram[size] += small_[size];
        }
        for (const auto& [size, count] : large_) histogram[size] += count;
    }

private:
    std::array<std::uint64_t, 1024> small_{};
    SizeHistogram large_;
};

Census select_from(const SizeHistogram& all, const Selection& selection) {
    Census census;
    for (auto entry = all.end(); entry != all.begin();) {
        const auto [size, count] = *--entry;
        const std::uint64_t room = selection.keep_largest - census.kept.components;
        const std::uint64_t kept = size < selection.min_size ? 0 : std::min(count, room);
        if (kept > 0) census.histogram.emplace_hint(census.histogram.begin(), size, kept);
        census.kept.components += kept;
        census.kept.members += kept * size;
        census.dropped.components += count - kept;
        census.dropped.members += (count - kept) * size;
    }
    return census;
}

/// Is asked about each component once, in the order of the labels.
class Selector {
public:
    explicit Selector(const SizeHistogram& kept) {
        if (kept.empty()) return;
        least_size_ = kept.begin()->first;
        places_ = kept.begin()->second;
    }

    bool keeps(std::uint64_t size) {
        if (size != least_size_ || places_ == 0) return size > least_size_;
        --places_;
        return true;
    }

private:
    std::uint64_t least_size_ = UINT64_MAX;
    std::uint64_t places_ = 0;  ///< that are left for the least size
};

// The sizes are counted inside the labels. A root is its own label, and to that is added the number
// of its other members. The sum is at most the last of them, so it fits; and it is at least the
// root, while every other vertex has a label below itself.

std::uint64_t size_at(std::span<const Vertex> labels, std::size_t root) {
    return labels[root] - root + 1;
}

void add_members_to_roots(std::span<Vertex> labels, std::size_t first, std::size_t end) {
    // Counts gather here first, or all threads would queue at the root of a giant.
    struct Pending {
        Vertex root = 0;
        Vertex members = 0;
    };
    std::array<Pending, 1021> cache{};
    const auto hand_in = [labels](const Pending& pending) {
        if (pending.members == 0) return;
        std::atomic_ref(labels[pending.root]).fetch_add(pending.members, std::memory_order_relaxed);
    };
    for (std::size_t vertex = first; vertex < end; ++vertex) {
        const Vertex label = std::atomic_ref(labels[vertex]).load(std::memory_order_relaxed);
        // Roots and members alternate at random, so no branch tells them apart.
        const auto member = static_cast<Vertex>(label < vertex);
        Pending& pending = cache[label % cache.size()];
        if ((pending.root ^ label) * member != 0) {
            hand_in(pending);
            pending = {.root = label};
        }
        pending.members += member;
    }
    std::ranges::for_each(cache, hand_in);
}

SizeTally tally_roots(std::span<const Vertex> labels, std::size_t first, std::size_t end) {
    SizeTally tally;
    std::uint64_t single = 0;
    for (std::size_t vertex = first; vertex < end; ++vertex) {
        single += static_cast<std::uint64_t>(labels[vertex] == vertex);
        if (labels[vertex] > vertex) tally.add(size_at(labels, vertex));
    }
    tally.add(1, single);
    return tally;
}

Vertex first_root_of_size(std::span<const Vertex> labels, std::uint64_t size) {
    std::size_t root = 0;
    while (labels[root] != root + size - 1) ++root;
    return static_cast<Vertex>(root);
}

void restore_roots(std::span<Vertex> labels, std::size_t first, std::size_t end) {
    for (std::size_t vertex = first; vertex < end; ++vertex) {
        labels[vertex] = std::min(labels[vertex], static_cast<Vertex>(vertex));
    }
}

void restore_kept_roots(std::span<Vertex> labels, Selector selector) {
    for (Vertex vertex = 0; vertex < labels.size(); ++vertex) {
        if (labels[vertex] < vertex) {
            labels[vertex] = labels[labels[vertex]];
        } else {
            labels[vertex] = selector.keeps(size_at(labels, vertex)) ? vertex : no_vertex;
        }
    }
}

}  // namespace

Census census_of_vertices(std::span<Vertex> labels, const Selection& selection, int threads) {
    device::cpu::Team team(threads);
    for_each_share(team, labels.size(), std::bind_front(add_members_to_roots, labels));
    SizeHistogram all;
    std::mutex adding;
    for_each_share(team, labels.size(), [&](std::size_t first, std::size_t end) {
        const SizeTally tally = tally_roots(labels, first, end);
        const std::scoped_lock lock(adding);
        tally.add_to(all);
    });

    Census census = select_from(all, selection);
    if (census.largest() > 0) census.largest_label = first_root_of_size(labels, census.largest());
    if (census.dropped.components > 0) {
        restore_kept_roots(labels, Selector(census.histogram));
    } else {
        for_each_share(team, labels.size(), std::bind_front(restore_roots, labels));
    }
    return census;
}

Census census_of_cells(std::span<std::uint32_t> labels, std::vector<std::uint64_t>& sizes,
                       const Selection& selection, int threads) {
    SizeTally tally;
    for (const std::uint64_t size : sizes) tally.add(size);
    SizeHistogram all;
    tally.add_to(all);
    Census census = select_from(all, selection);
    if (census.dropped.components == 0) return census;

    Selector selector(census.histogram);
    std::vector<std::uint32_t> new_labels(sizes.size() + 1);
    std::uint32_t kept = 0;
    for (std::size_t k = 0; k < sizes.size(); ++k) {
        if (!selector.keeps(sizes[k])) continue;
        sizes[kept] = sizes[k];
        new_labels[k + 1] = ++kept;
    }
    sizes.resize(kept);
    device::cpu::Team team(threads);
    for_each_share(team, labels.size(), [&](std::size_t first, std::size_t end) {
        for (std::uint32_t& label : labels.subspan(first, end - first)) label = new_labels[label];
    });
    return census;
}

}  // namespace whorl::runner
