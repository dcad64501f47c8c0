#include "view/picture.h"

#include <gmock/gmock.h>

#include <cmath>
#include <numeric>

#include "view/colour_map.h"
#include "view/lettering.h"
#include "view/resample.h"

namespace whorl::view {
namespace {

using testing::DoubleEq;
using testing::ElementsAre;

/// CIE L*, from 0 to 100: a measure that the maps were not built with.
double lightness(io::Rgb colour) {
    const auto light = [](double level) { return std::pow((level / 255 + 0.055) / 1.055, 2.4); };
    const double luminance =
        0.2126 * light(colour.red) + 0.7152 * light(colour.green) + 0.0722 * light(colour.blue);
    return 116 * std::cbrt(luminance) - 16;
}

TEST(ColourMap, SequentialBrightensEvenly) {
    const ColourMap map = ColourMap::sequential();
    for (int i = 0; i < 20; ++i) {
        EXPECT_NEAR(lightness(map((i + 1) / 20.0)) - lightness(map(i / 20.0)), 4.5, 1.0) << i;
    }
}

TEST(ColourMap, DivergingDarkensAlikeTowardsBlueAndRed) {
    const ColourMap map = ColourMap::diverging();
    for (int i = 1; i <= 10; ++i) {
        const io::Rgb below = map(0.5 - i / 20.0);
        const io::Rgb above = map(0.5 + i / 20.0);
        EXPECT_NEAR(lightness(below), lightness(above), 4);
        EXPECT_LT(lightness(above), lightness(map(0.5 + (i - 1) / 20.0)));
        EXPECT_GT(below.blue, below.red);
        EXPECT_GT(above.red, above.blue);
    }
}

std::vector<double> resample_row(const std::vector<double>& values, int pixels) {
    const Mesh mesh{{.cells = std::ssize(values)}, {.cells = 1}};
    return resample(values, mesh, Centering::cell, pixels, 1);
}

TEST(Resample, KeepsLargeCellsCrisp) {
    EXPECT_THAT(resample_row({1, 2, 3}, 7), ElementsAre(1, 1, 2, 2, 2, 3, 3));
}

TEST(Resample, AveragesSmallCellsByArea) {
    EXPECT_THAT(resample_row({3, 6, 0}, 2), ElementsAre(DoubleEq(4), DoubleEq(2)));
    std::vector<double> spike(1031);
    spike[500] = 1031;
    const std::vector<double> pixels = resample_row(spike, 100);
    EXPECT_NEAR(std::reduce(pixels.begin(), pixels.end()), 100, 1e-9);
}

TEST(Resample, GivesNodesOnAWallHalfACell) {
    const std::vector<double> nodes{1, 2, 3, 4, 5, 6};
    EXPECT_THAT(resample(nodes, {{.cells = 2}, {.cells = 1}}, Centering::node, 4, 2),
                ElementsAre(1, 2, 2, 3, 4, 5, 5, 6));
}

/// The pixels of one colour: how many, and the mean of their places.
struct Patch {
    double area = 0, x = 0, y = 0;
};

Patch patch_of(const io::Image& image, io::Rgb colour) {
    Patch sum;
    for (int y = 0; y < image.height(); ++y) {
        for (int x = 0; x < image.width(); ++x) {
            if (image.at(x, y) == colour) sum = {sum.area + 1, sum.x + x, sum.y + y};
        }
    }
    return {sum.area, sum.x / sum.area, sum.y / sum.area};
}

TEST(Lettering, AlignsAndClips) {
    const Lettering lettering{.size = 40, .colour = {255, 0, 0}};
    io::Image image(100, 60, {});
    lettering.draw(image, "×0×", Align::centre, 50, 30);
    const Patch ink = patch_of(image, lettering.colour);
    EXPECT_NEAR(ink.x, 50, 2);
    EXPECT_NEAR(ink.y, 30, 2);

    lettering.draw(image, "wider than the image", Align::centre, 50, -2);
    EXPECT_GT(patch_of(image, lettering.colour).area, ink.area);
}

io::Image draw(const Mesh& mesh, const std::vector<double>& values) {
    const auto read = [&](const Field&, const Slab&) { return values; };
    return draw_field({.mesh = mesh, .fields = {}, .read = read}, {.field = {.name = "heat"}});
}

TEST(Picture, HasXToTheRightAndYUpInTheTrueAspect) {
    const io::Image image =
        draw({{.cells = 2, .spacing = 2}, {.cells = 2, .spacing = 1}}, {0, 1, 2, 4});
    const ColourMap map = ColourMap::sequential();
    const Patch origin = patch_of(image, map(0));
    const Patch along_x = patch_of(image, map(0.25));
    const Patch along_y = patch_of(image, map(0.5));
    EXPECT_NEAR(along_x.x - origin.x, 480, 1);
    EXPECT_NEAR(along_x.y, origin.y, 1);
    EXPECT_NEAR(origin.y - along_y.y, 240, 1);
}

TEST(Picture, ShowsZeroOfASignedFieldAsNeutral) {
    const io::Image image = draw({{.cells = 3}, {.cells = 1}}, {-1, 0, 5});
    EXPECT_NEAR(patch_of(image, ColourMap::diverging()(0.5)).area, 320 * 320, 100);
}

TEST(Picture, WidensAThinGridAndTakesAnyConstant) {
    for (const double value : {1e-200, -7.0, 1e300}) {
        const io::Image image =
            draw({{.cells = 3}, {.cells = 1031}}, std::vector(std::size_t{3} * 1031, value));
        EXPECT_NEAR(patch_of(image, ColourMap::sequential()(0.5)).area, 160 * 960, 200) << value;
    }
}

}  // namespace
}  // namespace whorl::view
