#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace whorl::graphs {

/// Where each vertex's arcs start in a list of all arcs.
class Offsets {
public:
    explicit Offsets(std::uint64_t arcs) : arcs_(arcs) {}

    void reserve(std::size_t count) { starts_.reserve(count); }
    [[nodiscard]] std::uint64_t last() const { return starts_.empty() ? 0 : starts_.back(); }

    /// False if it cannot be the next.
    bool add(std::uint64_t start) {
        if (start < last() || start > (starts_.empty() ? 0 : arcs_)) return false;
        starts_.push_back(start);
        return true;
    }

    /// What the next may be, for a message.
    [[nodiscard]] std::string allowed() const {
        if (starts_.empty()) return "the first must be 0";
        return "it must lie between the one before, " + std::to_string(last()) +
               ", and the number of arcs, " + std::to_string(arcs_);
    }

    /// The vertex that `arc` leaves.
    [[nodiscard]] std::size_t owner(std::uint64_t arc) const {
        return std::ranges::upper_bound(starts_, arc) - starts_.begin() - 1;
    }

    /// The same, given the owner of an arc shortly before.
    [[nodiscard]] std::size_t owner(std::uint64_t arc, std::size_t earlier) const {
        while (earlier + 1 < starts_.size() && starts_[earlier + 1] <= arc) ++earlier;
        return earlier;
    }

private:
    std::uint64_t arcs_;
    std::vector<std::uint64_t> starts_;
};

}  // namespace whorl::graphs
