#include <gmock/gmock.h>

#include <cmath>
#include <random>
#include <vector>

#include "components/mask_array.h"

namespace whorl::components {
namespace {

using testing::ElementsAre;

auto reaches(double centroid, std::int64_t low, std::int64_t high) {
    return testing::FieldsAre(testing::DoubleNear(centroid, 1e-12), low, high);
}

TEST(MaskRegions, AreMeasuredInOnePieceAcrossAPeriodicFace) {
    const std::vector<std::uint32_t> labels{1, 0, 0, 1, 1,  //
                                            0, 0, 0, 0, 1,  //
                                            2, 2, 2, 2, 2};
    const std::vector<std::int64_t> shape{3, 5};
    EXPECT_THAT(
        measure_regions(labels, 2, shape, {}),
        ElementsAre(reaches(0.25, 0, 1), reaches(2.75, 0, 4), reaches(2, 2, 2), reaches(2, 0, 4)));
    EXPECT_THAT(
        measure_regions(labels, 2, shape, {true, true}),
        ElementsAre(reaches(0.25, 0, 1), reaches(4, 3, 0), reaches(2, 2, 2), reaches(2, 0, 4)));
}

TEST(MaskRegions, MoveWithTheirCellsAroundPeriodicAxes) {
    const std::vector<std::int64_t> shape{7, 8, 9};
    std::mt19937 random(1);
    for (int trial = 0; trial < 100; ++trial) {
        std::array<std::int64_t, 3> shift{};
        for (std::size_t axis = 0; axis < 3; ++axis) shift[axis] = random() % shape[axis];
        std::vector<std::uint32_t> labels(std::size_t{7} * 8 * 9);
        std::array<double, 3> sums{};
        double size = 0;
        for (int k = 0; k < 64; ++k) {
            const std::array place{k / 16, k / 4 % 4, k % 4};
            if (k % 21 != 0 && random() % 2 == 0) continue;  // the diagonal stays
            std::int64_t cell = 0;
            for (std::size_t axis = 0; axis < 3; ++axis) {
                cell = cell * shape[axis] + (place[axis] + shift[axis]) % shape[axis];
                sums[axis] += static_cast<double>(place[axis] + shift[axis]);
            }
            labels[cell] = 1;
            ++size;
        }
        const std::vector<Reach> found = measure_regions(labels, 1, shape, {true, true, true});
        for (std::size_t axis = 0; axis < 3; ++axis) {
            EXPECT_THAT(found[axis], reaches(std::fmod(sums[axis] / size, shape[axis]), shift[axis],
                                             (shift[axis] + 3) % shape[axis]));
        }
    }
}

}  // namespace
}  // namespace whorl::components
