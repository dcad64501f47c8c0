#include "neighbors/cell_list.h"

#include <cmath>
#include <numeric>
#include <random>
#include <stdexcept>
#include <vector>

#include "device/kernel.h"
#include "support/devices.h"
#include "support/nvrtc.h"

namespace whorl::kernels {
extern const device::Module cell_sort;
extern const device::Module walk_probe;
}  // namespace whorl::kernels

namespace whorl::neighbors {
namespace {

using Word = std::uint32_t;
using whorl::test::Nvrtc;

/// How many images of `to` are within 1 of `from`. No period is below 1.
Word images_near(const Space& space, const double* from, const double* to) {
    std::vector<double> squares{0};
    for (int axis = 0; axis < space.dimensions; ++axis) {
        const double period = space.period[axis];
        const double offset = to[axis] - from[axis];
        std::vector<double> longer;
        for (const int image : {-1, 0, 1}) {
            if (period == 0 && image != 0) continue;
            const double x = period > 0 ? std::remainder(offset, period) + image * period : offset;
            for (const double square : squares) {
                if (square + x * x <= 1) longer.push_back(square + x * x);
            }
        }
        squares.swap(longer);
    }
    return squares.size();
}

class Cells : public testing::TestWithParam<std::string> {
protected:
    struct Counts {
        std::vector<Word> around;
        std::size_t ahead = 0;
        std::size_t met = 0;
    };

    /// With a reach of 1.
    Counts walk(CellList& cells, const std::vector<double>& rows) {
        const std::size_t count = rows.size() / cells.grid().dimensions;
        device::Buffer<double> on_device(*device, rows.size());
        on_device.write(rows);
        cells.sort(on_device, count);
        device::Buffer<Word> counts(*device, 3 * count);
        count_neighbors(groups_for(count), cells.grid(), 1, static_cast<std::int64_t>(count),
                        cells.starts(), cells.order(), cells.positions(), counts);
        const auto sum = [&](std::size_t first) {
            const std::vector<Word> values = counts.read(first, count);
            return std::reduce(values.begin(), values.end(), std::size_t{0});
        };
        return {counts.read(0, count), sum(count), sum(2 * count)};
    }

    void expect_each_image_once(CellList& cells, const Space& space, std::size_t count,
                                double spread) {
        std::vector<double> rows(count * space.dimensions);
        for (double& x : rows) x = std::uniform_real_distribution(-spread, spread)(random);
        std::vector<Word> expected(count);
        for (std::size_t k = 0; k < count * count; ++k) {
            expected[k / count] += images_near(space, &rows[k / count * space.dimensions],
                                               &rows[k % count * space.dimensions]);
        }
        const Counts counts = walk(cells, rows);
        EXPECT_EQ(counts.around, expected);
        EXPECT_EQ(2 * counts.ahead + count, std::reduce(expected.begin(), expected.end()));
    }

    std::mt19937 random{1};
    std::unique_ptr<device::Device> device = device::open({.name = GetParam()});
    device::Kernel<CellGrid, double, std::int64_t, const Word*, const Word*, const Coordinates*,
                   Word*>
        count_neighbors{*device->build(kernels::walk_probe, {}), "count_neighbors"};
};

TEST_P(Cells, WalksTheSmallestCase) {
    const Space space{3, {3.5, 0, 1.5}};
    CellList cells(*device, space, 1, 20);
    expect_each_image_once(cells, space, 20, 2);
}

TEST_P(Cells, MeetsEachImageOnceInAnyBoxAndAfterEachSort) {
    constexpr std::array periods{0.0, 0.0, 1.1, 2.0, 2.5, 3.5, 7.0, 1e9};
    // PoCL takes long to load the kernels for each.
    const int trials = device->properties().backend == device::Backend::opencl ? 8 : 30;
    for (int trial = 0; trial < trials; ++trial) {
        Space space{2 + trial % 2};
        for (double& period : space.period) period = periods[random() % periods.size()];
        SCOPED_TRACE(trial);
        CellList cells(*device, space, 1, 128);
        for (const std::size_t count : {128, 0, 50}) expect_each_image_once(cells, space, count, 4);
    }
}

TEST_P(Cells, SpreadsLinesSheetsAndFarPointsOverItsBuckets) {
    constexpr std::size_t count = 4096;
    CellList cells(*device, {}, 1, count);
    for (const double spacing : {1.5, 0x1p13, 1e15, -1e300}) {
        for (const std::size_t side : {count, std::size_t{64}, std::size_t{16}}) {
            for (std::size_t axis = 0; axis < 3; ++axis) {
                std::vector<double> rows(3 * count);
                for (std::size_t k = 0; k < count; ++k) {
                    for (std::size_t turn = 0, rest = k; turn < 3; ++turn, rest /= side) {
                        rows[3 * k + (axis + turn) % 3] =
                            spacing * static_cast<double>(rest % side);
                    }
                }
                const Counts counts = walk(cells, rows);
                EXPECT_EQ(counts.ahead, 0);
                EXPECT_LT(counts.met, 100 * count) << spacing << " " << side << " " << axis;
            }
        }
    }
}

TEST_P(Cells, RefusesWhatIsBeyondItsLimits) {
    EXPECT_THROW(CellList(*device, {}, 0, 1), std::invalid_argument);
    EXPECT_THROW(CellList(*device, {3, {-1, 0, 0}}, 1, 1), std::invalid_argument);
    EXPECT_THROW(CellList(*device, {}, 1, most_points + 1), std::invalid_argument);
    EXPECT_THROW(CellList(*device, {}, 1, 1).sort({*device, 6}, 2), std::logic_error);
}

INSTANTIATE_TEST_SUITE_P(, Cells, testing::ValuesIn(test::device_names()), test::device_label);

TEST_F(Nvrtc, CompilesTheCellList) {
    EXPECT_NE(device::cuda::compile(kernels::cell_sort, {}, hopper).log.find("fill_buckets"),
              std::string::npos);
}

}  // namespace
}  // namespace whorl::neighbors
