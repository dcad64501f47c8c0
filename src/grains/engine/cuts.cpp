#include "grains/engine/cuts.h"

#include <algorithm>
#include <tuple>

namespace whorl::grains {
namespace {

/// With so many from each rank, the shares are even to about a percent.
constexpr std::size_t marks_per_rank = 256;

/// It stands for `weight` centres around it.
struct Mark {
    int piece;
    double place, weight;

    bool operator<(const Mark& other) const {
        return std::tie(piece, place) < std::tie(other.piece, other.place);
    }
};

/// Evenly spaced among each rank's, and all in order.
std::vector<Mark> pool_marks(std::vector<Mark> own, Ranks& ranks) {
    std::sort(own.begin(), own.end());
    const std::size_t stride = own.size() / marks_per_rank + 1;
    std::vector<Mark> marks;
    for (std::size_t first = 0, end = 0; first < own.size(); first = end) {
        while (end < own.size() && end < first + stride && own[end].piece == own[first].piece)
            ++end;
        marks.push_back(
            {own[first].piece, own[(first + end) / 2].place, static_cast<double>(end - first)});
    }
    marks = ranks.pool(std::move(marks));
    std::sort(marks.begin(), marks.end());
    return marks;
}

/// The place below which so large a share of the weight lies.
double quantile_of(std::span<const Mark> marks, double share) {
    double wanted = 0;
    for (const Mark& mark : marks) wanted += share * mark.weight;
    for (const Mark& mark : marks) {
        if (wanted < mark.weight / 2) return mark.place;
        wanted -= mark.weight;
    }
    return marks.empty() ? 0 : marks.back().place;
}

/// A stray grain does not count.
grid::Domain domain_around(std::span<const Triple> centres, const Periods& periods, Ranks& ranks) {
    grid::Domain domain;
    for (int axis = 0; axis < 3; ++axis) {
        std::vector<Mark> own;
        for (std::size_t n = 0; n < centres.size(); n += centres.size() / 4096 + 1)
            own.push_back({0, centres[n][axis], 1});
        const std::vector<Mark> marks = pool_marks(std::move(own), ranks);
        domain.lengths[axis] = quantile_of(marks, 0.98) - quantile_of(marks, 0.02);
        domain.is_periodic[axis] = periods.length[axis] > 0;
        domain.most_blocks[axis] = ranks.count();
    }
    // Else every cut of a flat bed but the useless one would have an area.
    const double longest = std::max(std::ranges::max(domain.lengths), 1e-100);
    for (double& length : domain.lengths) length = std::max(length / longest, 1e-6);
    return domain;
}

}  // namespace

Cuts Cuts::balanced(std::span<const Triple> centres, const grid::Partition& partition,
                    const Periods& periods) {
    Ranks& ranks = *partition.ranks;
    Cuts cuts;
    cuts.decomposition_ =
        partition.is_given ? partition.decomposition
                           : grid::decompose(domain_around(centres, periods, ranks), ranks.count());
    for (int axis = 0; axis < 3; ++axis) cuts.cut_along(axis, centres, ranks);
    return cuts;
}

void Cuts::cut_along(int axis, std::span<const Triple> centres, Ranks& ranks) {
    const int parts = blocks()[axis];
    if (parts == 1) return;
    std::vector<Mark> own;
    own.reserve(centres.size());
    for (const Triple& centre : centres)
        own.push_back({locate(centre, axis).second, centre[axis], 1});
    const std::vector<Mark> marks = pool_marks(std::move(own), ranks);

    const int pieces = (axis > 0 ? blocks()[0] : 1) * (axis > 1 ? blocks()[1] : 1);
    auto first = marks.begin();
    for (int piece = 0; piece < pieces; ++piece) {
        const auto end =
            std::find_if(first, marks.end(), [&](const Mark& m) { return m.piece > piece; });
        for (int n = 1; n < parts; ++n)
            cuts_[axis].push_back(quantile_of({first, end}, 1.0 * n / parts));
        first = end;
    }
}

std::span<const double> Cuts::cuts_within(int piece, int axis) const {
    const std::size_t count = blocks()[axis] - 1;
    return std::span(cuts_[axis]).subspan(piece * count, count);
}

std::pair<grid::Blocks, int> Cuts::locate(const Triple& point, int axes) const {
    grid::Blocks place{};
    int piece = 0;
    for (int axis = 0; axis < axes; ++axis) {
        const std::span<const double> cuts = cuts_within(piece, axis);
        place[axis] = static_cast<int>(std::ranges::upper_bound(cuts, point[axis]) - cuts.begin());
        piece = piece * blocks()[axis] + place[axis];
    }
    return {place, piece};
}

int Cuts::owner_of(const Triple& point) const {
    return decomposition_.rank_at(locate(point, 3).first);
}

Territory Cuts::territory_of(int rank) const {
    const grid::Blocks place = decomposition_.place_of(rank);
    Territory land = everywhere;
    int piece = 0;
    for (int axis = 0; axis < 3; ++axis) {
        const std::span<const double> cuts = cuts_within(piece, axis);
        if (place[axis] > 0) land.low[axis] = cuts[place[axis] - 1];
        if (place[axis] < std::ssize(cuts)) land.high[axis] = cuts[place[axis]];
        piece = piece * blocks()[axis] + place[axis];
    }
    return land;
}

}  // namespace whorl::grains
