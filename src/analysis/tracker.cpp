#include "analysis/tracker.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "core/error.h"

namespace whorl::analysis {
namespace {

/// In order, and each pair once.
std::vector<Overlap> summed(std::vector<Overlap> overlaps) {
    const auto pair_of = [](const Overlap& overlap) {
        return std::pair(overlap.number, overlap.earlier);
    };
    std::ranges::sort(overlaps, {}, pair_of);
    std::vector<Overlap> sums;
    for (const Overlap& overlap : overlaps) {
        if (sums.empty() || pair_of(sums.back()) != pair_of(overlap)) {
            sums.push_back(overlap);
        } else {
            sums.back().size += overlap.size;
        }
    }
    return sums;
}

/// A structure's overlaps with those of the other look.
struct Kin {
    void add(const Overlap& overlap) {
        ++count;
        if (!closest || overlap.size > closest->size) closest = &overlap;
    }

    int count = 0;
    const Overlap* closest = nullptr;
};

}  // namespace

Identity Tracker::fresh() {
    if (++last_ == 0)
        throw Error("too_many_structures", "over 2^32 structures have been born; raise --min-size");
    return last_;
}

std::vector<Event> Tracker::follow(std::size_t structures, std::vector<Overlap> overlaps) {
    overlaps = summed(std::move(overlaps));
    std::vector<Kin> parents(structures);
    std::unordered_map<Identity, Kin> children;
    for (const Overlap& overlap : overlaps) {
        parents[overlap.number - 1].add(overlap);
        children[overlap.earlier].add(overlap);
    }
    std::vector<Event> events;
    for (const Identity earlier : std::exchange(living_, {})) {
        if (!children.contains(earlier)) events.push_back({Event::Kind::death, earlier});
    }
    for (const Kin& kin : parents) {
        const bool goes_on =
            kin.closest != nullptr && children[kin.closest->earlier].closest == kin.closest;
        living_.push_back(goes_on ? kin.closest->earlier : fresh());
        if (kin.count == 0 && has_looked_) events.push_back({Event::Kind::birth, living_.back()});
    }
    for (const auto& [number, earlier, size] : overlaps) {
        const Identity now = living_[number - 1];
        if (now == earlier) continue;
        if (parents[number - 1].count > 1)
            events.push_back({Event::Kind::merger, now, earlier, size});
        if (children[earlier].count > 1) events.push_back({Event::Kind::split, now, earlier, size});
    }
    has_looked_ = true;
    return events;
}

}  // namespace whorl::analysis
