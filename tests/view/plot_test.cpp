#include "view/plot.h"

#include <gtest/gtest.h>

#include <utility>

#include "view/scale.h"

namespace whorl::view {
namespace {

std::string labels_of(const Scale& scale) {
    std::string labels;
    for (const Tick& tick : scale.ticks(12)) labels += tick.label + ' ';
    return labels;
}

TEST(CountingScale, HasTicksUpToTheNextPowerOfTen) {
    EXPECT_EQ(labels_of(counting_scale(1)), "1 2 5 10 ");
    EXPECT_EQ(labels_of(counting_scale(100)), "1 2 5 10 20 50 100 ");
    EXPECT_EQ(labels_of(counting_scale(10001)), "1 10 10² 10³ 10⁴ 10⁵ ");
}

/// The middle of the pixels that a point changes, between axes that run to 1000.
std::pair<double, double> place_of(Plot::Point point) {
    Plot plot;
    plot.points = {{1000, 1000}};
    const io::Image without = draw_log_log(plot);
    plot.points.push_back(point);
    const io::Image with = draw_log_log(plot);
    double x_sum = 0;
    double y_sum = 0;
    int count = 0;
    for (int y = 0; y < with.height(); ++y) {
        for (int x = 0; x < with.width(); ++x) {
            if (with.at(x, y) == without.at(x, y)) continue;
            x_sum += x;
            y_sum += y;
            ++count;
        }
    }
    return {x_sum / count, y_sum / count};
}

TEST(Plot, GivesEqualRatiosEqualDistances) {
    const auto [x0, y0] = place_of({1, 400});
    const auto [x1, y1] = place_of({30, 20});
    const auto [x2, y2] = place_of({900, 1});
    EXPECT_GT(x1 - x0, 100);
    EXPECT_GT(y1 - y0, 100);
    EXPECT_NEAR(x2 - x1, x1 - x0, 1.5);
    EXPECT_NEAR(y2 - y1, y1 - y0, 1.5);
}

}  // namespace
}  // namespace whorl::view
