#include "grid/decomposition.h"

#include <gmock/gmock.h>

#include <map>
#include <random>

namespace whorl::grid {
namespace {

std::string shape_for(const Patch::Corner& points, const Flags& is_periodic, int ranks) {
    return decompose(Domain::of_grid(points, is_periodic, 4), ranks).name();
}

TEST(Decomposition, HasTheLeastAreaOfCuts) {
    EXPECT_EQ(shape_for({3840, 3840, 1}, {}, 16), "4x4x1");
    EXPECT_EQ(shape_for({4000, 100, 1}, {}, 16), "16x1x1");
    EXPECT_EQ(shape_for({100, 100, 1}, {}, 7), "1x7x1");
    EXPECT_EQ(shape_for({256, 256, 256}, {}, 64), "4x4x4");
    // A first cut of a periodic axis makes two faces, and one between walls only one.
    EXPECT_EQ(shape_for({256, 256, 256}, {true, true, true}, 16), "1x4x4");
    EXPECT_EQ(shape_for({64, 64, 64}, {false, true, true}, 2), "2x1x1");
}

TEST(Decomposition, LeavesOutRanksThatHaveNoRoom) {
    EXPECT_EQ(shape_for({12, 8, 1}, {}, 7), "3x2x1");
    EXPECT_EQ(shape_for({12, 8, 1}, {}, 5), "2x2x1");
    EXPECT_EQ(shape_for({3, 3, 3}, {}, 5), "1x1x1");
}

template <class Use>
void for_each_point(const std::vector<Patch>& patches, const Use& use) {
    for (const Patch& patch : patches) {
        for (std::int64_t z = patch.low[2]; z < patch.high[2]; ++z) {
            for (std::int64_t y = patch.low[1]; y < patch.high[1]; ++y) {
                for (std::int64_t x = patch.low[0]; x < patch.high[0]; ++x)
                    use(Patch::Corner{x, y, z});
            }
        }
    }
}

/// As the whole grid numbers them.
std::vector<Patch::Corner> points_in(const std::vector<Patch>& patches, const Patch& block,
                                     const HaloRule& rule) {
    std::vector<Patch::Corner> points;
    for_each_point(patches, [&](Patch::Corner point) {
        for (int axis = 0; axis < 3; ++axis) {
            point[axis] += block.low[axis];
            if (rule.is_periodic[axis])
                point[axis] = (point[axis] + rule.points[axis]) % rule.points[axis];
        }
        points.push_back(point);
    });
    return points;
}

TEST(Borders, BringEachBlockTheVeryPointsThatItsNeighboursSend) {
    std::mt19937 random(1);
    std::size_t compared = 0;
    for (int trial = 0; trial < 60; ++trial) {
        Decomposition cut;
        HaloRule rule{.depth = 2, .own_below = {2, 2, 2}, .own_above = {1, 1, 1}};
        for (int axis = 0; axis < 3; ++axis) {
            cut.blocks[axis] = 1 + static_cast<int>(random() % 3);
            rule.points[axis] = 2 * std::int64_t{cut.blocks[axis]} + static_cast<int>(random() % 5);
            rule.is_periodic[axis] = random() % 2 == 0;
        }
        std::map<std::pair<int, int>, std::vector<Patch::Corner>> sent;
        std::map<std::pair<int, int>, std::vector<Patch::Corner>> received;
        for (int rank = 0; rank < cut.count(); ++rank) {
            const Patch block = cut.block(rank, rule.points);
            for (const Border& border : borders_of(cut, rank, rule)) {
                compared +=
                    (sent[{rank, border.rank}] = points_in(border.sent, block, rule)).size();
                received[{border.rank, rank}] = points_in(border.received, block, rule);
            }
        }
        ASSERT_EQ(sent, received) << cut.name();
    }
    EXPECT_GT(compared, 10000);
}

TEST(Rim, CoversWhatTheInnerPartLeavesExactlyOnce) {
    const Patch whole{{0, 0, 0}, {5, 4, 3}};
    for (const Patch& inner : {Patch{{1, 0, 1}, {4, 3, 2}}, whole, Patch{{3, 1, 1}, {2, 2, 2}}}) {
        std::vector<Patch> all = rim_around(inner, whole);
        all.push_back(inner);
        std::vector<int> counts(whole.size());
        for_each_point(all,
                       [&](const Patch::Corner& point) { ++counts.at(whole.index_of(point)); });
        EXPECT_THAT(counts, testing::Each(1));
    }
}

}  // namespace
}  // namespace whorl::grid
