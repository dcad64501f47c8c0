#include "analysis/joiner.h"

#include <algorithm>
#include <cmath>

namespace whorl::analysis {
namespace {

void take_in(Piece& all, const Piece& piece, const Triple& shift) {
    const bool is_first = all.size == 0;
    all.size += piece.size;
    all.first = is_first ? piece.first : std::min(all.first, piece.first);
    all.peak = is_first ? piece.peak : std::max(all.peak, piece.peak);
    for (std::size_t axis = 0; axis < 3; ++axis) {
        all.sum[axis] += piece.sum[axis] + static_cast<double>(piece.size) * shift[axis];
        const double low = piece.low[axis] + shift[axis];
        const double high = piece.high[axis] + shift[axis];
        all.low[axis] = is_first ? low : std::min(all.low[axis], low);
        all.high[axis] = is_first ? high : std::max(all.high[axis], high);
    }
}

Structure structure_of(const Piece& all, const Frame& frame, const std::array<bool, 3>& winds) {
    Structure structure{.size = all.size, .peak = all.peak};
    const auto size = static_cast<double>(all.size);
    for (std::size_t axis = 0; axis < 3; ++axis) {
        // The sums of cells are exact, and stay so if they are wrapped before the division.
        const double period = frame.high[axis] - frame.low[axis];
        const double turns = frame.is_periodic[axis]
                                 ? std::floor((all.sum[axis] / size - frame.low[axis]) / period)
                                 : 0;
        structure.centroid[axis] = (all.sum[axis] - turns * period * size) / size;
        structure.extent[axis] = winds[axis] ? period : all.high[axis] - all.low[axis];
        structure.spans[axis] = frame.is_periodic[axis] ? winds[axis]
                                                        : all.low[axis] <= frame.low[axis] &&
                                                              all.high[axis] >= frame.high[axis];
    }
    return structure;
}

}  // namespace

Joiner::Joiner(std::size_t pieces) : members_(pieces) {
    for (std::uint32_t piece = 0; piece < pieces; ++piece) members_[piece].parent = piece;
}

const Joiner::Member& Joiner::flattened(std::uint32_t piece) {
    path_.clear();
    for (std::uint32_t at = piece; members_[at].parent != at; at = members_[at].parent)
        path_.push_back(at);
    std::ranges::reverse(path_);
    for (const std::uint32_t at : path_) {
        Member& member = members_[at];
        const Member& parent = members_[member.parent];
        for (std::size_t axis = 0; axis < 3; ++axis) member.periods[axis] += parent.periods[axis];
        member.parent = parent.parent;
    }
    return members_[piece];
}

void Joiner::link(std::uint32_t a, std::uint32_t b, const Periods& periods) {
    const Member of_a = flattened(a);
    const Member of_b = flattened(b);
    const int sign = of_a.parent <= of_b.parent ? 1 : -1;
    Member& upper = members_[std::min(of_a.parent, of_b.parent)];
    Member& lower = members_[std::max(of_a.parent, of_b.parent)];
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const int apart = sign * (of_a.periods[axis] + periods[axis] - of_b.periods[axis]);
        upper.winds[axis] |= &upper == &lower ? apart != 0 : lower.winds[axis];
        if (&upper != &lower) lower.periods[axis] = apart;
    }
    lower.parent = upper.parent;
}

Joiner::Joined Joiner::join(std::span<const Piece> pieces, const Frame& frame,
                            std::int64_t min_size) {
    std::vector<Piece> by_root(pieces.size());
    for (std::uint32_t piece = 0; piece < pieces.size(); ++piece) {
        const Member& member = flattened(piece);
        Triple shift{};
        for (std::size_t axis = 0; axis < 3; ++axis) {
            if (!members_[member.parent].winds[axis])
                shift[axis] = member.periods[axis] * (frame.high[axis] - frame.low[axis]);
        }
        take_in(by_root[member.parent], pieces[piece], shift);
    }
    std::vector<std::uint32_t> roots;
    for (std::uint32_t piece = 0; piece < pieces.size(); ++piece) {
        if (by_root[piece].size >= std::max<std::int64_t>(min_size, 1)) roots.push_back(piece);
    }
    std::ranges::sort(roots, {}, [&](std::uint32_t root) { return by_root[root].first; });
    Joined joined{{}, std::vector<std::uint32_t>(pieces.size())};
    for (const std::uint32_t root : roots) {
        joined.structures.push_back(structure_of(by_root[root], frame, members_[root].winds));
        joined.numbers[root] = static_cast<std::uint32_t>(joined.structures.size());
    }
    for (std::uint32_t piece = 0; piece < pieces.size(); ++piece)
        joined.numbers[piece] = joined.numbers[members_[piece].parent];
    return joined;
}

}  // namespace whorl::analysis
