#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/mesh.h"
#include "core/ranks.h"

namespace whorl {

/// The points of a grid from `low` to before `high`, x first. Their values lie in z, y, x order.
struct Patch {
    using Corner = std::array<std::int64_t, 3>;

    [[nodiscard]] std::int64_t length(std::size_t axis) const {
        return std::max<std::int64_t>(high[axis] - low[axis], 0);
    }
    [[nodiscard]] std::size_t size() const { return length(0) * length(1) * length(2); }
    [[nodiscard]] std::size_t index_of(const Corner& point) const {
        return ((point[2] - low[2]) * length(1) + point[1] - low[1]) * length(0) + point[0] -
               low[0];
    }
    [[nodiscard]] bool holds(const Corner& point) const {
        const auto within = [&](int axis) {
            return point[axis] >= low[axis] && point[axis] < high[axis];
        };
        return within(0) && within(1) && within(2);
    }
    /// As seen from a corner.
    [[nodiscard]] Patch from(const Corner& origin) const;
    /// Likewise along x and y, with other planes.
    [[nodiscard]] Patch across(const Slab& slab) const {
        return {{low[0], low[1], slab.first}, {high[0], high[1], slab.first + slab.planes}};
    }

    bool operator==(const Patch&) const = default;

    Corner low{}, high{1, 1, 1};
};

/// It may be empty.
Patch common_part(const Patch& a, const Patch& b);

/// All cells.
Patch whole_of(const Mesh& mesh);
/// The points that a field has on these cells of a mesh.
Patch points_of(Patch cells, Centering centering, const Mesh& mesh);
/// The cells as a mesh of their own.
Mesh mesh_of(const Patch& cells, Mesh mesh);

/// Copies the points that the two have in common.
template <class T>
void paste(std::span<const T> values, const Patch& from, std::span<T> into, const Patch& to) {
    const Patch both = common_part(from, to);
    if (both.size() == 0) return;
    for (std::int64_t z = both.low[2]; z < both.high[2]; ++z) {
        for (std::int64_t y = both.low[1]; y < both.high[1]; ++y) {
            const Patch::Corner first{both.low[0], y, z};
            std::copy_n(&values[from.index_of(first)], both.length(0), &into[to.index_of(first)]);
        }
    }
}

/// The first rank gets all of `wanted`, from the `values` of each rank's `own` part.
template <class T>
std::vector<T> assemble(Ranks& ranks, const Patch& wanted, const Patch& own,
                        std::vector<T> values) {
    if (ranks.is_alone() && own == wanted) return values;
    const std::vector<Patch> patches = joined(ranks.gather(std::vector{own}));
    const std::vector<std::vector<T>> parts = ranks.gather(std::move(values));
    std::vector<T> all(ranks.is_first() ? wanted.size() : 0);
    for (std::size_t rank = 0; rank < patches.size(); ++rank) {
        paste<T>(parts[rank], patches[rank], all, wanted);
    }
    return all;
}

/// Likewise of whole planes, from what `read` gives of each rank's `block` as a grid of its own.
template <class Read>
auto gather_slab(Ranks& ranks, const Patch& wanted, const Patch& block, const Read& read) {
    const Patch own = common_part(wanted, block);
    return assemble(ranks, wanted, own, read(Slab{own.low[2] - block.low[2], own.length(2)}));
}

}  // namespace whorl
