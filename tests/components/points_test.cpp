#include <gmock/gmock.h>

#include <cmath>
#include <numeric>
#include <random>
#include <vector>

#include "components/friends.h"
#include "components/point_array.h"
#include "support/devices.h"
#include "support/nvrtc.h"

namespace whorl::kernels {
extern const device::Module point_friends;
}

namespace whorl::components {
namespace {

using whorl::test::Nvrtc;

class Points : public testing::TestWithParam<std::string> {
protected:
    using Rows = std::vector<double>;
    using Labels = std::vector<Vertex>;

    template <class Number>
    static io::Array array_of(const std::vector<Number>& rows, int dimensions) {
        using enum io::Element::Kind;
        return {"cloud",
                {std::ssize(rows) / dimensions, dimensions},
                {std::is_integral_v<Number> ? signed_integer : real, sizeof(Number)},
                std::as_bytes(std::span(rows)),
                nullptr};
    }

    static Labels by_all_pairs(const Rows& rows, std::size_t dimensions, const PointRule& rule) {
        Labels labels(rows.size() / dimensions);
        std::iota(labels.begin(), labels.end(), 0);
        for (std::size_t a = 0; a < labels.size(); ++a) {
            for (std::size_t b = 0; b < a; ++b) {
                double square = 0;
                for (std::size_t axis = 0; axis < dimensions; ++axis) {
                    double x = rows[a * dimensions + axis] - rows[b * dimensions + axis];
                    if (rule.periodic[axis]) x = std::remainder(x, rule.box[axis]);
                    square += x * x;
                }
                if (square > rule.link_length * rule.link_length) continue;
                const Vertex low = std::min(labels[a], labels[b]);
                const Vertex high = std::max(labels[a], labels[b]);
                if (low != high) std::ranges::replace(labels, high, low);
            }
        }
        return labels;
    }

    /// Clumps of many sizes and widths. Coordinates are multiples of 1/64, so that ties are exact.
    Rows clumps(std::size_t count, std::size_t dimensions, double spread) {
        std::uniform_real_distribution<double> unit(-1, 1);
        Rows rows;
        while (rows.size() < count * dimensions) {
            const std::array centre{unit(random) * spread, unit(random) * spread,
                                    unit(random) * spread};
            const double width = static_cast<double>(random() % 4) / 4;
            const std::size_t members = random() % 3 == 0 ? random() % 40 : 1;
            for (std::size_t k = 0; k < members * dimensions; ++k) {
                rows.push_back(std::round((centre[k % dimensions] + width * unit(random)) * 64) /
                               64);
            }
        }
        rows.resize(count * dimensions);
        return rows;
    }

    void expect_groups(const io::Array& points, const PointRule& rule, const Labels& expected) {
        EXPECT_EQ(label_points(*device, points, rule).labels, expected);
        EXPECT_EQ(search_points(points, rule), expected);
    }

    void expect_refusal(const io::Array& points, const PointRule& rule, const std::string& cause) {
        EXPECT_THAT([&] { return label_points(*device, points, rule); },
                    testing::ThrowsMessage<InputError>(testing::HasSubstr(cause)));
    }

    std::mt19937 random{1};
    std::unique_ptr<device::Device> device = device::open({.name = GetParam()});
};

TEST_P(Points, GroupsTheSmallestCase) {
    Rows rows{5, 0, 0.25, 0, 9.5, 0};
    for (int k = 0; k < 14; ++k) rows.insert(rows.end(), {k < 7 ? 2.0 : 3.25, k / 32.0});
    const PointRule rule{1, {10, 10}, {true, false}};
    expect_groups(array_of(rows, 2), rule, by_all_pairs(rows, 2, rule));
}

TEST_P(Points, AgreeWithATestOfAllPairs) {
    constexpr std::array sizes{0.5, 1.5, 2.0, 2.5, 3.5, 12.0, 30.0, 0x1p44};
    // PoCL takes long to load the kernels for each.
    const int trials = device->properties().backend == device::Backend::opencl ? 12 : 60;
    for (int trial = 0; trial < trials; ++trial) {
        const int dimensions = 2 + trial % 2;
        PointRule rule{1, {}, {}};
        for (int axis = 0; axis < dimensions; ++axis) {
            rule.box.push_back(sizes[random() % sizes.size()]);
            rule.periodic[axis] = random() % 2 == 0;
        }
        const Rows rows = clumps(trial < 2 ? trial : random() % 600, dimensions, 3 + trial % 12);
        SCOPED_TRACE(trial);
        expect_groups(array_of(rows, dimensions), rule, by_all_pairs(rows, dimensions, rule));
    }
}

TEST_P(Points, LinkAtExactlyTheLengthHoweverFarOut) {
    for (const double start : {-8.0, 0x1p40, -0x1p40 - 0x1p31, 0x1p50}) {
        Rows rows{1e308, -1e308, 1e308, -1e308, -1e308, 1e308};
        Labels expected{0, 0, 2};
        for (int k = 0; k < 2000; ++k) {
            rows.insert(rows.end(), {start + 3 * k + (k < 1000 ? 0 : 0.25), start - 4 * k});
            expected.push_back(k < 1000 ? 3 : 1003);
        }
        expect_groups(array_of(rows, 2), {5, {}, {}}, expected);
    }
}

// A test of each pair would take minutes.
TEST_P(Points, GroupCrowdsThatJustMissEachOther) {
    Rows rows;
    Labels expected;
    for (Vertex k = 0; k < 300'000; ++k) {
        const Vertex crowd = k / 100'000;
        rows.insert(rows.end(), {crowd == 2 ? std::nextafter(2.0, 3.0) : crowd, 0});
        expected.push_back(crowd == 2 ? 200'000 : 0);
    }
    expect_groups(array_of(rows, 2), {1, {}, {}}, expected);
}

TEST_P(Points, AreLabelledAgainOnTheDevice) {
    FriendsOfFriends friends(*device, {3, {8, 0, 0}}, 1, 600);
    device::Buffer<double> on_device(*device, 1800);
    device::Buffer<Vertex> labels(*device, 600);
    for (const std::size_t count : {600, 100, 513}) {
        const Rows rows = clumps(count, 3, 6);
        on_device.write(rows);
        friends.label(on_device, count, labels);
        EXPECT_EQ(labels.read(0, count), by_all_pairs(rows, 3, {1, {8}, {true}}));
    }
}

TEST_P(Points, MayBeIntegersOrSingles) {
    const PointRule rule{1, {10}, {true, true}};
    expect_groups(array_of<std::int16_t>({0, -1, 5, 5, 20, 0}, 2), rule, {0, 1, 0});
    expect_groups(array_of<float>({0, -1, 5, 5, 20, 0}, 2), rule, {0, 1, 0});
}

TEST_P(Points, AreRefusedWithTheCause) {
    const Rows rows{0, 0, 0, 0, 0, NAN, 0, 0};
    expect_refusal(array_of(rows, 2), {1, {}, {}}, "cloud: row 2 (from 0) holds nan");
    expect_refusal(array_of(rows, 4), {1, {}, {}}, "save its transpose");
    expect_refusal(array_of(rows, 2), {0, {}, {}}, "--link-length is 0");
    expect_refusal(array_of(rows, 2), {1, {-1}, {}}, "--box is -1");
    expect_refusal(array_of(rows, 2), {1, {1, 1, 1}, {}}, "--box has 3 sizes");
    expect_refusal(array_of(rows, 2), {1, {}, {true}}, "need --box");
}

INSTANTIATE_TEST_SUITE_P(, Points, testing::ValuesIn(test::device_names()), test::device_label);

TEST_F(Nvrtc, CompilesFriendsOfFriends) {
    EXPECT_THAT(device::cuda::compile(kernels::point_friends, {}, hopper).log,
                testing::HasSubstr("link_friends"));
}

}  // namespace
}  // namespace whorl::components
