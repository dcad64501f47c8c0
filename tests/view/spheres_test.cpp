#include "view/spheres.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace whorl::view {
namespace {

/// `side` by `side` red discs, evenly spread over a unit square.
io::Image draw_discs(std::size_t side, double radius) {
    const auto place = [side](std::size_t row, std::size_t axis) {
        const std::size_t index = axis == 0 ? row % side : row / side;
        return (static_cast<double>(index) + 0.5) / static_cast<double>(side);
    };
    const auto size = [radius](std::size_t, std::size_t) { return radius; };
    const auto red = [](std::size_t, std::size_t channel) { return channel == 0 ? 1.0 : 0.0; };
    io::Snapshot snapshot;
    snapshot.spheres = Spheres{.species = "discs",
                               .count = side * side,
                               .dimensions = 2,
                               .high = {1, 1, 0},
                               .records = {{"radius", {"r"}, size},
                                           {"position", {"x", "y"}, place},
                                           {"colour", {"red", "green", "blue"}, red}}};
    return draw_spheres(snapshot, {.field = {.name = "colour"}});
}

/// The share of white paper that is hidden, in a square well within the box.
double inked_share(const io::Image& image) {
    double sum = 0;
    for (int y = 200; y < 900; ++y) {
        for (int x = 150; x < 850; ++x) sum += 1 - image.at(x, y).green / 255.0;
    }
    return sum / (700 * 700);
}

TEST(Spheres, TakeTheirOwnColourAndNoBar) {
    const io::Image image = draw_discs(1, 0.25);
    EXPECT_LT(image.width(), 1030);
    const io::Rgb middle = image.at(image.width() / 2, image.height() / 2);
    EXPECT_GT(middle.red, 200);
    EXPECT_EQ(std::max(middle.green, middle.blue), 0);
}

TEST(Spheres, CoverTheirTrueAreaEvenWhenSmallerThanAPixel) {
    for (const std::size_t side : {100, 400, 1000}) {
        const double radius = std::sqrt(0.3 / std::numbers::pi) / static_cast<double>(side);
        EXPECT_NEAR(inked_share(draw_discs(side, radius)), 0.3, 0.015) << side;
    }
}

TEST(Spheres, StayVisibleIfTheyAreFewAndTiny) {
    EXPECT_NEAR(inked_share(draw_discs(1, 1e-9)) * 700 * 700, 0.75, 0.02);
}

TEST(Spheres, AreLeftOutIfNotFinite) { EXPECT_EQ(inked_share(draw_discs(3, NAN)), 0); }

}  // namespace
}  // namespace whorl::view
