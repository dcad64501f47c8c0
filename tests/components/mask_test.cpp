#include <gmock/gmock.h>

#include <cmath>
#include <cstring>
#include <limits>
#include <random>
#include <vector>

#include "components/mask_array.h"
#include "components/mask_labeller.h"
#include "support/devices.h"
#include "support/nvrtc.h"

namespace whorl::kernels {
extern const device::Module components_mask;
}

namespace whorl::components {
namespace {

using whorl::test::Nvrtc;

class Masks : public testing::TestWithParam<std::string> {
protected:
    using Shape = std::vector<std::int64_t>;
    using Labels = std::vector<std::uint32_t>;
    using Bytes = std::vector<std::uint8_t>;

    template <class Cell>
    static io::Array array_of(const std::vector<Cell>& cells, const Shape& shape) {
        using enum io::Element::Kind;
        constexpr auto integer = std::is_signed_v<Cell> ? signed_integer : unsigned_integer;
        return {"scan",
                shape,
                {std::is_integral_v<Cell> ? integer : real, sizeof(Cell)},
                std::as_bytes(std::span(cells)),
                nullptr};
    }

    /// Values up to `phases` in boxes of random size, of which `percent` are filled.
    Bytes boxes(const Shape& shape, unsigned percent, unsigned phases) {
        const std::int64_t nx = shape.back();
        const std::int64_t ny = shape[shape.size() - 2];
        Bytes cells(nx * ny * (shape.size() == 3 ? shape[0] : 1));
        const auto side = [&](unsigned most) {
            return random() % 2 == 0 ? 1 : 1 + random() % most;
        };
        const std::array sides{side(50), side(3), side(3)};
        for (std::int64_t k = 0; k < std::ssize(cells); ++k) {
            const std::int64_t corner = k - k % nx % sides[0] - k / nx % ny % sides[1] * nx -
                                        k / nx / ny % sides[2] * nx * ny;
            if (corner < k) {
                cells[k] = cells[corner];
            } else if (random() % 100 < percent) {
                cells[k] = 1 + random() % phases;
            }
        }
        return cells;
    }

    void expect_labels(const io::Array& cells, const MaskRule& rule, const Labels& expected) {
        const LabelledMask mask = label_mask(*device, cells, rule);
        ASSERT_EQ(mask.labels.read(0, mask.labels.size()), expected);
        std::vector<std::uint64_t> sizes;
        for (const std::uint32_t label : expected) {
            if (label > sizes.size()) sizes.resize(label);
            if (label > 0) ++sizes[label - 1];
        }
        EXPECT_EQ(mask.sizes, sizes);
    }

    void expect_known(const io::Array& cells, const MaskRule& rule, const Labels& expected) {
        expect_labels(cells, rule, expected);
        EXPECT_EQ(flood_mask(cells, rule), expected);
    }

    void expect_flood(const io::Array& cells, const MaskRule& rule) {
        expect_labels(cells, rule, flood_mask(cells, rule));
    }

    /// Each value goes in the top byte of its cell, the last one that a comparison could miss.
    void expect_flood_in(int bytes, const Bytes& values, const Shape& shape, const MaskRule& rule) {
        std::vector<std::uint64_t> storage(values.size() * bytes / 8 + 1);
        const auto cells = std::as_writable_bytes(std::span(storage)).first(values.size() * bytes);
        for (std::size_t k = 0; k < values.size(); ++k) {
            cells[(k + 1) * bytes - 1] = std::byte{values[k]};
        }
        expect_flood({"scan", shape, {.bytes = bytes}, cells, nullptr}, rule);
    }

    /// Each of `values`, in rising order, is a threshold for them all.
    template <class Cell>
    void expect_thresholds(const std::vector<Cell>& values) {
        const std::size_t count = values.size();
        for (std::size_t last_out = 0; last_out < count; ++last_out) {
            SCOPED_TRACE(testing::PrintToString(values[last_out]));
            std::vector<Cell> cells;
            Labels expected;
            for (std::uint32_t row = 1; row <= 8; ++row) {
                cells.insert(cells.end(), values.begin(), values.end());
                for (const Cell value : values)
                    expected.push_back(value > values[last_out] ? 1 : 0);
            }
            expect_known(array_of(cells, {8, std::ssize(values)}), {.threshold = values[last_out]},
                         expected);
        }
    }

    void expect_refusal(const io::Array& cells, const MaskRule& rule, const std::string& cause) {
        EXPECT_THAT([&] { return label_mask(*device, cells, rule); },
                    testing::ThrowsMessage<InputError>(testing::HasSubstr(cause)));
    }

    static constexpr std::array<bool, 3> all_axes{true, true, true};
    std::mt19937 random{1};
    std::unique_ptr<device::Device> device = device::open({.name = GetParam()});
};

TEST_P(Masks, LabelTheSmallestCases) {
    const Shape shape{3, 4, 11};
    for (const int bytes : {1, 2, 4, 8}) {
        const MaskRule rule{.connectivity = bytes <= 2 ? 6 : 26, .periodic = all_axes};
        expect_flood_in(bytes, boxes(shape, 60, 2), shape, rule);
    }
}

TEST_P(Masks, FollowTheRuleOnAKnownCase) {
    const Bytes cells{1, 0, 0, 1,  //
                      0, 1, 2, 0,  //
                      0, 0, 0, 1};
    const io::Array mask = array_of(cells, {3, 4});
    expect_known(mask, {}, {1, 0, 0, 2, 0, 3, 4, 0, 0, 0, 0, 5});
    expect_known(mask, {.connectivity = 8}, {1, 0, 0, 2, 0, 1, 3, 0, 0, 0, 0, 4});
    expect_known(mask, {.binary = true}, {1, 0, 0, 2, 0, 3, 3, 0, 0, 0, 0, 4});
    expect_known(mask, {.periodic = {true}}, {1, 0, 0, 2, 0, 3, 4, 0, 0, 0, 0, 2});
    expect_known(mask, {.periodic = {false, true}}, {1, 0, 0, 1, 0, 2, 3, 0, 0, 0, 0, 4});
    expect_known(mask, {.threshold = 1.5}, {0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0});
}

TEST_P(Masks, AgreeWithAFloodFill) {
    constexpr std::array widths{1, 2, 3, 7, 31, 32, 33, 64, 65, 100, 128, 257};
    constexpr std::array heights{1, 2, 3, 4, 5, 9, 16, 21};
    constexpr std::array connectivities{4, 8, 6, 18, 26};
    // PoCL takes long to load the kernels for each.
    const int trials = device->properties().backend == device::Backend::opencl ? 40 : 300;
    for (int trial = 0; trial < trials && !HasFailure(); ++trial) {
        MaskRule rule{.connectivity = connectivities.at(trial % 5), .binary = random() % 3 == 0};
        Shape shape{heights.at(random() % heights.size()), widths.at(random() % widths.size())};
        if (trial % 5 >= 2) shape.insert(shape.begin(), heights.at(random() % heights.size()));
        for (std::size_t axis = 0; axis < shape.size(); ++axis)
            rule.periodic[axis] = random() % 3 == 0;
        const unsigned percent = 5 + random() % 100;
        const Bytes values = boxes(shape, percent, 1 + random() % 3);
        SCOPED_TRACE(trial);
        expect_flood_in(random() % 2 == 0 ? 1 : 1 << random() % 4, values, shape, rule);
    }
}

// Large enough for many groups to link at once, and near the density where paths are longest.
TEST_P(Masks, AgreeWithAFloodFillWhereNoiseBeginsToPercolate) {
    for (const auto& [connectivity, percent] : {std::pair{6, 31U}, {18, 14U}, {26, 10U}}) {
        Bytes cells(std::size_t{50} * 70 * 96);
        for (std::uint8_t& cell : cells) cell = random() % 100 < percent ? 1 : 0;
        expect_flood(array_of(cells, {50, 70, 96}), {.connectivity = connectivity});
    }
}

TEST_P(Masks, AgreeWithAFloodFillInLongRowsOfPlanesThatRepeat) {
    for (const std::int64_t nx : {256, 257, 300, 512, 700}) {
        const Shape shape{6, 7, nx};
        Bytes cells = boxes(shape, 22, 1);
        for (std::size_t k = 7 * nx; k < cells.size(); ++k) {
            if (k / (7 * nx) % 3 != 0 && random() % 200 != 0) cells[k] = cells[k - 7 * nx];
        }
        for (const int connectivity : {6, 18, 26}) {
            expect_flood(array_of(cells, shape), {.connectivity = connectivity});
        }
    }
}

TEST_P(Masks, MayBeEmpty) {
    expect_known(array_of(Bytes(), {3, 0, 2}), {.periodic = all_axes}, {});
    expect_known(array_of(Bytes(90), {2, 45}), {.periodic = all_axes}, Labels(90));
}

TEST_P(Masks, CountTheCellsAboveAThreshold) {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    expect_thresholds<std::int8_t>({-128, -1, 0, 126, 127});
    expect_thresholds<std::uint16_t>({0, 32768, 65535});
    expect_thresholds<std::int64_t>({INT64_MIN, -1, 1LL << 62});
    expect_thresholds<float>({-INFINITY, -1.5F, -0.0F, 0, 0.1F, INFINITY});
    expect_thresholds<double>({-infinity, -5e-324, 0, 5e-324, infinity});
    expect_known(array_of<float>({NAN, 0.1F, -NAN, 1}, {1, 4}), {.threshold = 0.1}, {0, 0, 0, 1});
    expect_known(array_of<std::uint8_t>({0, 255}, {1, 2}), {.threshold = -0.5}, {1, 1});
    expect_known(array_of<std::int32_t>({-2, -1}, {1, 2}), {.threshold = -1.5}, {0, 1});
    expect_known(array_of<std::uint64_t>({0, UINT64_MAX}, {1, 2}), {.threshold = 1e30}, {0, 0});
}

TEST_P(Masks, AreLabelledAgainOnTheDevice) {
    const Shape shape{5, 20, 70};
    const MaskRule rule{.connectivity = 18, .periodic = {true}};
    MaskLabeller labeller(*device, shape, {}, rule);
    device::Buffer<std::uint8_t> on_device(*device, 7000);
    device::Buffer<std::uint32_t> labels(*device, 7000);
    Bytes all_runs(7000);
    for (std::size_t k = 0; k < all_runs.size(); ++k) all_runs[k] = 1 + k % 251;
    for (const Bytes& cells : {boxes(shape, 30, 1), all_runs, Bytes(7000), boxes(shape, 20, 1)}) {
        on_device.write(cells);
        labeller.label(on_device, labels);
        const Labels expected = flood_mask(array_of(cells, shape), rule);
        EXPECT_EQ(labels.read(0, 7000), expected);
        EXPECT_EQ(labeller.count(), std::ranges::max(expected));
    }
}

TEST_P(Masks, AreRefusedWithTheCause) {
    const Bytes cells(4);
    expect_refusal(array_of(cells, {4}), {}, "scan: the array has 1 axis");
    expect_refusal(array_of(cells, {2, 2}), {.connectivity = 6}, "it has 4 and 8");
    expect_refusal(array_of(cells, {1, 2, 2}), {.connectivity = 8}, "it has 6, 18 and 26");
    expect_refusal(array_of(cells, {2, 2}), {.periodic = {false, false, true}}, "axis 2");
    expect_refusal(array_of(cells, {2, 2}), {.threshold = NAN}, "NaN");
    expect_refusal(array_of<float>({1}, {1, 1}), {}, "give a --threshold");
}

INSTANTIATE_TEST_SUITE_P(, Masks, testing::ValuesIn(test::device_names()), test::device_label);

class MasksInSlabs : public Masks {};

TEST_P(MasksInSlabs, AgreeWithAFloodFillOnAnyNumberOfThreads) {
    for (const int threads : {1, 3, 7}) {
        SCOPED_TRACE(threads);
        device = device::open({.name = GetParam(), .threads = threads});
        for (const Shape& shape : {Shape{90, 30, 70}, {5, 200, 150}}) {
            expect_flood(array_of(boxes(shape, 30, 1), shape), {});
            expect_flood(array_of(boxes(shape, 25, 2), shape),
                         {.connectivity = 26, .periodic = all_axes});
        }
        expect_flood(array_of(boxes({900, 130}, 45, 1), {900, 130}), {.connectivity = 8});
    }
}

INSTANTIATE_TEST_SUITE_P(, MasksInSlabs, testing::Values("cpu"), test::device_label);

TEST_F(Nvrtc, CompilesMasks) {
    EXPECT_THAT(device::cuda::compile(kernels::components_mask, {}, hopper).log,
                testing::HasSubstr("paint_labels"));
}

}  // namespace
}  // namespace whorl::components
