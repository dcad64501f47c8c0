#include "grid/decomposition.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <limits>
#include <map>

#include "core/text.h"

namespace whorl::grid {
namespace {

constexpr int directions = 27;

double area_of_cuts(const Domain& domain, const Blocks& blocks) {
    double area = 0;
    for (int axis = 0; axis < 3; ++axis) {
        const int cuts = blocks[axis] - (blocks[axis] > 1 && domain.is_periodic[axis] ? 0 : 1);
        area += cuts * domain.lengths[(axis + 1) % 3] * domain.lengths[(axis + 2) % 3];
    }
    return area;
}

/// -1, 0 or 1 along each axis. Direction 26 - n is the opposite of n.
Blocks direction_of(int number) { return {number % 3 - 1, number / 3 % 3 - 1, number / 9 - 1}; }

class BlockSides {
public:
    BlockSides(const Decomposition& decomposition, int rank, const HaloRule& rule)
        : decomposition_(decomposition), rank_(rank), rule_(rule) {}

    [[nodiscard]] std::optional<int> neighbour(const Blocks& direction) const {
        if (direction == Blocks{}) return std::nullopt;
        Blocks place = decomposition_.place_of(rank_);
        for (int axis = 0; axis < 3; ++axis) {
            if (direction[axis] != 0 && !is_shared(axis, direction[axis] > 0 ? 1 : 0))
                return std::nullopt;
            const int blocks = decomposition_.blocks[axis];
            place[axis] = (place[axis] + direction[axis] + blocks) % blocks;
        }
        return decomposition_.rank_at(place);
    }

    /// The layers next to that side, within the block or beyond it.
    [[nodiscard]] Patch layers(const Blocks& direction, bool is_beyond) const {
        const Patch block = decomposition_.block(rank_, rule_.points);
        Patch patch;
        for (int axis = 0; axis < 3; ++axis) {
            const std::int64_t length = block.length(axis);
            if (direction[axis] == 0) {
                patch.low[axis] = is_shared(axis, 0) ? 0 : -rule_.own_below[axis];
                patch.high[axis] = length + (is_shared(axis, 1) ? 0 : rule_.own_above[axis]);
                continue;
            }
            patch.low[axis] = (direction[axis] > 0 ? length - rule_.depth : 0) +
                              (is_beyond ? direction[axis] * rule_.depth : 0);
            patch.high[axis] = patch.low[axis] + rule_.depth;
        }
        return patch;
    }

private:
    [[nodiscard]] bool is_shared(int axis, int side) const {
        return has_neighbour(decomposition_, rank_, rule_.is_periodic, axis, side);
    }

    const Decomposition& decomposition_;
    int rank_;
    const HaloRule& rule_;
};

}  // namespace

Domain Domain::of_grid(const Patch::Corner& points, const Flags& is_periodic, int halo) {
    Domain domain{.is_periodic = is_periodic};
    for (int axis = 0; axis < 3; ++axis) {
        domain.lengths[axis] = static_cast<double>(points[axis]);
        domain.most_blocks[axis] = static_cast<int>(std::max<std::int64_t>(points[axis] / halo, 1));
    }
    return domain;
}

Patch Decomposition::block(int rank, const Patch::Corner& points) const {
    const Blocks place = place_of(rank);
    Patch patch;
    for (int axis = 0; axis < 3; ++axis) {
        patch.low[axis] = points[axis] * place[axis] / blocks[axis];
        patch.high[axis] = points[axis] * (place[axis] + 1) / blocks[axis];
    }
    return patch;
}

std::string Decomposition::name() const { return fmt::format("{}", fmt::join(blocks, "x")); }

std::vector<Decomposition> decompositions_of(const Domain& domain, int count) {
    std::vector<Decomposition> all;
    for (int x = 1; x <= std::min(count, domain.most_blocks[0]); ++x) {
        if (count % x != 0) continue;
        for (int y = 1; y <= std::min(count / x, domain.most_blocks[1]); ++y) {
            if (count / x % y == 0 && count / x / y <= domain.most_blocks[2])
                all.push_back({{x, y, count / x / y}});
        }
    }
    std::ranges::stable_sort(
        all, {}, [&](const Decomposition& one) { return area_of_cuts(domain, one.blocks); });
    return all;
}

Decomposition decompose(const Domain& domain, int ranks) {
    for (int count = ranks;; --count) {
        if (const std::vector<Decomposition> all = decompositions_of(domain, count); !all.empty())
            return all.front();
    }
}

Decomposition parse_decomposition(const std::string& text, int ranks) {
    const std::string lowered = lower_case(text);
    const std::vector<std::string_view> words = split(lowered, 'x');
    Decomposition given;
    double count = 1;
    for (std::size_t axis = 0; axis < words.size(); ++axis) {
        const std::int64_t blocks = parse_integer(trimmed(words[axis])).value_or(0);
        if (words.size() > 3 || blocks < 1 || blocks > std::numeric_limits<int>::max()) {
            throw InputError(fmt::format(
                "--decomposition: cannot be '{}'; give the blocks along x, y and z, such as 1x4x2",
                text));
        }
        count *= given.blocks[axis] = static_cast<int>(blocks);
    }
    if (count == ranks) return given;
    throw InputError(fmt::format("--decomposition {}: that needs {} ranks, and the run has {}",
                                 text, count, ranks));
}

void check_thickness(const Decomposition& decomposition, const Domain& domain) {
    for (int axis = 0; axis < 3; ++axis) {
        if (decomposition.blocks[axis] <= domain.most_blocks[axis]) continue;
        throw InputError(fmt::format(
            "--decomposition {}: the blocks would be thinner than their halo; {} has room for {}",
            decomposition.name(), "xyz"[axis], domain.most_blocks[axis]));
    }
}

bool has_neighbour(const Decomposition& decomposition, int rank, const Flags& is_periodic, int axis,
                   int side) {
    const int blocks = decomposition.blocks[axis];
    const bool is_outermost = decomposition.place_of(rank)[axis] == side * (blocks - 1);
    return blocks > 1 && (is_periodic[axis] || !is_outermost);
}

std::vector<Border> borders_of(const Decomposition& decomposition, int rank, const HaloRule& rule) {
    const BlockSides sides(decomposition, rank, rule);
    std::map<int, Border> by_rank;
    for (int number = 0; number < directions; ++number) {
        const Blocks out = direction_of(number);
        const Blocks back = direction_of(directions - 1 - number);
        if (const auto to = sides.neighbour(out))
            by_rank[*to].sent.push_back(sides.layers(out, false));
        if (const auto from = sides.neighbour(back))
            by_rank[*from].received.push_back(sides.layers(back, true));
    }
    std::vector<Border> borders;
    for (auto& [other, border] : by_rank) {
        border.rank = other;
        borders.push_back(std::move(border));
    }
    return borders;
}

std::vector<Patch> rim_around(const Patch& inner, Patch whole) {
    std::vector<Patch> rim;
    if (inner.size() == 0) rim.push_back(whole);
    for (int axis = 2; axis >= 0 && inner.size() > 0; --axis) {
        Patch below = whole;
        Patch above = whole;
        whole.low[axis] = below.high[axis] = inner.low[axis];
        whole.high[axis] = above.low[axis] = inner.high[axis];
        rim.insert(rim.end(), {below, above});
    }
    std::erase_if(rim, [](const Patch& patch) { return patch.size() == 0; });
    return rim;
}

}  // namespace whorl::grid
