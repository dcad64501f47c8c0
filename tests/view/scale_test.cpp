#include "view/scale.h"

#include <gmock/gmock.h>

#include <cmath>
#include <limits>
#include <set>

namespace whorl::view {
namespace {

using testing::ElementsAre;

std::vector<std::string> labels(const Scale& scale, int intervals) {
    std::vector<std::string> texts;
    for (const Tick& tick : scale.ticks(intervals)) texts.push_back(tick.label);
    return texts;
}

Scale covering(const std::vector<double>& values, bool is_signed = false) {
    Reach reach;
    reach.cover(values);
    return Scale::covering(reach, is_signed);
}

TEST(Scale, PutsTicksAtRoundNumbers) {
    EXPECT_THAT(labels({0, 10}, 5), ElementsAre("0", "2", "4", "6", "8", "10"));
    EXPECT_THAT(labels({-0.7, 0.9}, 5), ElementsAre("−0.5", "0", "0.5"));
    EXPECT_THAT(labels({0.1, 0.1 + 0.2}, 2), ElementsAre("0.1", "0.2", "0.3"));
    EXPECT_THAT(labels({1000.001, 1000.003}, 2), ElementsAre("1000.001", "1000.002", "1000.003"));
    EXPECT_DOUBLE_EQ(Scale(-0.7, 0.9).ticks(5)[1].share, 0.7 / 1.6);
}

TEST(Scale, TakesOutAPowerOfTenFromHugeAndTinyNumbers) {
    EXPECT_THAT(labels({0, 1.2e30}, 3), ElementsAre("0", "0.5×10³⁰", "1.0×10³⁰"));
    EXPECT_THAT(labels({-3e-7, 3e-7}, 3), ElementsAre("−2×10⁻⁷", "0", "2×10⁻⁷"));
    EXPECT_EQ(typeset(1.23456e-9), "1.2346×10⁻⁹");
    EXPECT_EQ(typeset(0), "0");
}

TEST(Scale, IsCentredOnZeroOnlyForValuesThatReachItFromBelow) {
    EXPECT_DOUBLE_EQ(covering({-1, 3}).share(0), 0.5);
    EXPECT_TRUE(covering({-1, 0}).is_centred_on_zero());
    EXPECT_FALSE(covering({0, 3}).is_centred_on_zero());
    EXPECT_FALSE(covering({-3, -2}).is_centred_on_zero());
}

TEST(Scale, IsAlwaysCentredOnZeroForASignedField) {
    const Scale scale = covering({0.5, 2.0}, true);
    EXPECT_EQ(scale.share(0), 0.5);
    EXPECT_EQ(scale.share(2), 1);
}

TEST(Scale, IgnoresValuesThatAreNotFinite) {
    EXPECT_DOUBLE_EQ(covering({1, NAN, 3, INFINITY}).share(3), 1);
    EXPECT_DOUBLE_EQ(covering({NAN}).share(0), 0.5);
}

TEST(Scale, ShowsRoundingErrorsAsOneColour) {
    EXPECT_NEAR(covering({2.5, std::nextafter(2.5, 3)}).share(2.5), 0.5, 1e-9);
}

TEST(Scale, HasTicksThatSuitTheLengthOfALogarithmicOne) {
    EXPECT_THAT(labels(Scale::logarithmic(2, 4), 2), ElementsAre("2", "3", "4"));
    EXPECT_THAT(labels(Scale::logarithmic(0.3, 10), 5), ElementsAre("0.5", "1", "2", "5", "10"));
    EXPECT_THAT(labels(Scale::logarithmic(0.01, 20), 5), ElementsAre("10⁻²", "0.1", "1", "10"));
    EXPECT_THAT(labels(Scale::logarithmic(1e-40, 1), 2), ElementsAre("10⁻⁴⁰", "10⁻²⁰", "1"));
}

TEST(Scale, PutsWhatHasNoLogarithmBelowTheLowEnd) {
    const Scale scale = Scale::logarithmic(0.1, 10);
    EXPECT_DOUBLE_EQ(scale.share(1), 0.5);
    EXPECT_LT(scale.share(0), 0);
    EXPECT_LT(scale.share(-3), 0);
    EXPECT_FALSE(scale.is_centred_on_zero());
    EXPECT_DOUBLE_EQ(Scale::logarithmic(7, 7).share(7), 0.5);
}

TEST(Scale, HasDistinctTicksWithinAnyRange) {
    constexpr double most = std::numeric_limits<double>::max();
    const std::vector<double> ends{-most, -1e300, -1, 0, 5e-324, 1e-280, 1, 1 + 1e-11, 3e9, most};
    for (const double low : ends) {
        for (const double high : ends) {
            if (high < low) continue;
            SCOPED_TRACE(testing::Message() << low << " to " << high);
            const std::vector<Tick> ticks = Scale(low, high).ticks(5);
            std::set<std::string> distinct;
            for (const Tick& tick : ticks) {
                EXPECT_NEAR(tick.share, 0.5, 0.5001);
                distinct.insert(tick.label);
            }
            EXPECT_EQ(distinct.size(), ticks.size());
            EXPECT_THAT(ticks.size(), testing::AllOf(testing::Ge(2), testing::Le(6)));
        }
    }
}

}  // namespace
}  // namespace whorl::view
