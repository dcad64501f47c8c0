#include "neighbors/pair_lists.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <random>
#include <vector>

#include "neighbors/cell_list.h"
#include "neighbors/sphere_grid.h"
#include "support/devices.h"
#include "support/nvrtc.h"

namespace whorl::kernels {
extern const device::Module sphere_lists;
}

namespace whorl::neighbors {
namespace {

using Word = std::uint32_t;
using Lengths = std::array<double, 3>;
using Partners = std::map<Word, std::vector<Word>>;  ///< by ids
using whorl::test::Nvrtc;

/// Sphere k has the id k + 1, the type k % 3 + 1 and the group k % 2.
struct Scene {
    std::vector<Quad> places;
    Lengths periods{};
    double skin = 0.2;
    std::vector<Exclusion> exclusions{};
    double passive_below = -HUGE_VAL;  ///< along x
};

bool is_passive(const Scene& scene, Word k) { return scene.places[k].x < scene.passive_below; }

SphereTag tag_of(const Scene& scene, Word k) {
    return {(k + 1) | (is_passive(scene, k) ? PASSIVE_SPHERE : 0),
            1U << k % 2,
            static_cast<std::uint16_t>(k % 3 + 1),
            {}};
}

Partners from_all_pairs(const Scene& scene, const std::function<bool(Word, Word)>& is_excluded) {
    Partners partners;
    for (Word i = 0; i < scene.places.size(); ++i) {
        const Quad a = scene.places[i];
        if (std::isnan(a.w) || is_passive(scene, i)) continue;
        std::vector<Word>& list = partners[i + 1];
        for (Word j = 0; j < scene.places.size(); ++j) {
            const Quad b = scene.places[j];
            Lengths offset{a.x - b.x, a.y - b.y, a.z - b.z};
            for (int axis = 0; axis < 3; ++axis) {
                const double period = scene.periods[axis];
                if (period > 0) offset[axis] = std::remainder(offset[axis], period);
            }
            const double gap = std::hypot(offset[0], offset[1], offset[2]) - a.w - b.w;
            if (i != j && gap < scene.skin && !is_excluded(i, j)) list.push_back(j + 1);
        }
    }
    return partners;
}

Partners from_all_pairs(const Scene& scene) {
    return from_all_pairs(scene, [](Word, Word) { return false; });
}

SphereGrid grid_for(const Scene& scene) {
    Sizes sizes;
    std::vector<Quad> sample;
    for (const Quad& place : scene.places) {
        if (std::isnan(place.w)) continue;
        sizes.add(place.w);
        if (sample.size() < 64) sample.push_back(place);
    }
    Periods periods{};
    for (int axis = 0; axis < 3; ++axis) {
        periods.length[axis] = scene.periods[axis];
        if (scene.periods[axis] > 0) periods.inverse[axis] = 1 / scene.periods[axis];
    }
    const SphereGrid grid = plan_grid(sizes, sample, periods, scene.skin);
    if (std::isinf(scene.passive_below)) return grid;
    const double clear = scene.passive_below + 2 * sizes.largest_radius() + scene.skin;
    return with_passive_first(grid,
                              {{clear, -HUGE_VAL, -HUGE_VAL}, {HUGE_VAL, HUGE_VAL, HUGE_VAL}});
}

class Lists : public testing::TestWithParam<std::string> {
protected:
    template <class T>
    device::Buffer<T> on_device(const std::vector<T>& values) {
        device::Buffer<T> buffer(*device, values.size());
        buffer.write(values);
        return buffer;
    }

    Partners listed(const Scene& scene) {
        const std::size_t count = scene.places.size();
        std::vector<SphereTag> unsorted(count);
        for (Word k = 0; k < count; ++k) unsorted[k] = tag_of(scene, k);
        const std::size_t present =
            lists.sort(grid_for(scene), on_device(scene.places), on_device(unsorted), count);
        std::vector<Quad> moved(padded(present), Quad{0, 0, 0, NAN});
        std::vector<SphereTag> tags(moved.size());
        for (Word k = 0; const Word to : lists.destinations().read(0, count)) {
            if (to < present) {
                moved[to] = scene.places[k];
                tags[to] = unsorted[k];
            }
            ++k;
        }
        device::Buffer<Quad> scratch(*device, 3 * moved.size());
        lists.build(on_device(moved), on_device(tags), scene.exclusions, scratch);

        const Word width = 1U << lists.slice_bits();
        const std::vector<Word> firsts = lists.firsts().read(0, present + 1);
        const std::vector<Word> slices = lists.slices().read(0, moved.size() / width + 1);
        const std::vector<Word> entries = lists.entries().read(0, slices.back());
        Partners partners;
        for (Word i = 0; i < present; ++i) {
            if ((tags[i].id & PASSIVE_SPHERE) != 0) {
                EXPECT_EQ(firsts[i + 1], 0);
                EXPECT_TRUE(partners.empty());
                continue;
            }
            std::vector<Word>& list = partners[tags[i].id];
            for (Word k = 0; k < firsts[i + 1] - firsts[i]; ++k) {
                const Word entry = entries.at(slices[i / width] + k * width + i % width);
                list.push_back(tags.at(entry / ENTRY_UNIT).id & ~PASSIVE_SPHERE);
            }
        }
        return partners;
    }

    double uniform(double low, double high) {
        return std::uniform_real_distribution(low, high)(random);
    }

    /// The radii are uniform in their logarithm.
    std::vector<Quad> cloud(std::size_t count, Lengths size, double least, double most) {
        std::vector<Quad> places(count);
        for (Quad& place : places) {
            place = {uniform(0, size[0]), uniform(0, size[1]), uniform(0, size[2]),
                     least * std::pow(most / least, uniform(0, 1))};
        }
        return places;
    }

    std::mt19937 random{1};
    std::unique_ptr<device::Device> device = device::open({.name = GetParam()});
    PairLists lists{*device};
};

TEST_P(Lists, ListsTheSmallestCase) {
    Scene scene{cloud(UNCROWDED_PARTNERS + 5, {3, 3, 3}, 0.1, 0.3), {3, 0, 3}, 0.6};
    scene.places.push_back({1, 1.5, 1, 3});
    EXPECT_EQ(listed(scene), from_all_pairs(scene));
}

TEST_P(Lists, EqualAllPairsInAnyBoxForAnySizes) {
    constexpr std::array sides{0.0, 2.1, 4.0, 9.0, 30.0};
    for (int trial = 0; trial < 60; ++trial) {
        SCOPED_TRACE(trial);
        Scene scene;
        Lengths size{};
        for (int axis = 0; axis < 3; ++axis) {
            size[axis] = sides[random() % sides.size()];
            scene.periods[axis] = std::array{0.0, size[axis], 1e6}[random() % 3];
        }
        scene.places = cloud(random() % 400, size, std::array{0.5, 0.05, 1e-4}[trial % 3], 0.5);
        scene.skin = uniform(0.01, 0.5);
        for (Quad& place : scene.places) {
            if (random() % 20 == 0) place.w = NAN;
        }
        ASSERT_EQ(listed(scene), from_all_pairs(scene));
    }
}

TEST_P(Lists, PutThePassiveFirst) {
    Scene scene{cloud(900, {9, 5, 5}, 0.05, 0.5), {0, 5, 0}};
    scene.places.push_back({2.5, 2, 2, 1.8});
    scene.passive_below = 2;
    EXPECT_EQ(listed(scene), from_all_pairs(scene));
}

TEST_P(Lists, HaveNoLongestLength) {
    Scene scene{cloud(1500, {8, 8, 8}, 0.05, 0.05)};
    scene.places.push_back({4, 4, 4, 5});
    const Partners partners = listed(scene);
    EXPECT_GT(partners.at(1501).size(), 1200);
    EXPECT_EQ(partners, from_all_pairs(scene));
}

TEST_P(Lists, LeaveOutWhatIsExcluded) {
    Scene scene{cloud(200, {4, 4, 4}, 0.5, 0.5)};
    scene.exclusions = {{{1, 1}, {0, 0}}, {{0, 0}, {2, 3}}};
    EXPECT_EQ(listed(scene), from_all_pairs(scene, [](Word i, Word j) {
                  return (i % 2 == 0 && j % 2 == 0) || i % 3 + j % 3 == 3;
              }));
}

TEST_P(Lists, TakeMemoryByTheSpheresAndNotByTheirSpread) {
    Scene scene{{}, {1e7, 1e7, 0}};
    for (const Quad& centre : cloud(100, {9e6, 9e6, 9e6}, 1, 1)) {
        for (const Quad& near : cloud(10, {2, 2, 2}, 0.5, 0.5)) {
            scene.places.push_back({centre.x + near.x, centre.y + near.y, centre.z + near.z, 0.5});
        }
    }
    EXPECT_EQ(listed(scene), from_all_pairs(scene));
    EXPECT_LT(lists.bytes(), 100 * scene.places.size());
}

INSTANTIATE_TEST_SUITE_P(, Lists, testing::ValuesIn(test::device_names()), test::device_label);

TEST_F(Nvrtc, CompilesThePairLists) {
    EXPECT_NE(device::cuda::compile(kernels::sphere_lists, {}, hopper).log.find("list_partners"),
              std::string::npos);
}

}  // namespace
}  // namespace whorl::neighbors
