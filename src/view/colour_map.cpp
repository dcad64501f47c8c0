#include "view/colour_map.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace whorl::view {
namespace {

using std::numbers::pi;

constexpr io::Rgb not_a_number{0, 200, 80};

std::uint8_t srgb_level(double light) {
    light = std::clamp(light, 0.0, 1.0);
    const double level =
        light <= 0.0031308 ? 12.92 * light : 1.055 * std::pow(light, 1 / 2.4) - 0.055;
    return static_cast<std::uint8_t>(std::lround(255 * level));
}

/// OKLab in polar form, to the responses of the long, medium and short cones, to sRGB.
io::Rgb oklch(double lightness, double chroma, double hue_degrees) {
    const double a = chroma * std::cos(hue_degrees * pi / 180);
    const double b = chroma * std::sin(hue_degrees * pi / 180);
    const double l = std::pow(lightness + 0.396338 * a + 0.215804 * b, 3);
    const double m = std::pow(lightness - 0.105561 * a - 0.063854 * b, 3);
    const double s = std::pow(lightness - 0.089484 * a - 1.291486 * b, 3);
    return {srgb_level(4.076742 * l - 3.307712 * m + 0.230970 * s),
            srgb_level(-1.268438 * l + 2.609757 * m - 0.341319 * s),
            srgb_level(-0.004196 * l - 0.703419 * m + 1.707615 * s)};
}

io::Rgb sequential_colour(double share) {
    const double chroma = 0.05 + 0.11 * std::sin(pi * share);
    return oklch(std::lerp(0.2, 0.97, share), chroma, std::lerp(262.0, 360.0 + 100.0, share));
}

io::Rgb diverging_colour(double share) {
    const double reach = std::abs(2 * share - 1);
    const double chroma = 0.135 * std::sin(0.68 * pi * reach);
    const double hue = share < 0.5 ? std::lerp(225.0, 265.0, reach) : std::lerp(60.0, 18.0, reach);
    return oklch(std::lerp(0.97, 0.35, reach), chroma, hue);
}

}  // namespace

io::Rgb structure_colour(double number) {
    if (!(number >= 1 && number < 0x1p53)) return oklch(0.94, 0, 0);
    const auto turn = static_cast<int>(std::fmod(number - 1, structure_colours));
    return oklch(0.52 + 0.06 * (turn % 5), 0.14, 255 + turn * 89 * 360.0 / structure_colours);
}

ColourMap ColourMap::sequential() { return ColourMap(sequential_colour); }

ColourMap ColourMap::diverging() { return ColourMap(diverging_colour); }

ColourMap::ColourMap(io::Rgb (*curve)(double)) {
    for (std::size_t i = 0; i < colours_.size(); ++i) {
        colours_[i] = curve(static_cast<double>(i) / static_cast<double>(colours_.size() - 1));
    }
}

io::Rgb ColourMap::operator()(double share) const {
    if (std::isnan(share)) return not_a_number;
    const auto last = static_cast<double>(colours_.size() - 1);
    return colours_[std::lround(std::clamp(share, 0.0, 1.0) * last)];
}

}  // namespace whorl::view
