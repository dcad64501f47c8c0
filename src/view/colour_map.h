// Colour maps whose perceived lightness changes evenly, so that they show no edges of their own and
// still read in grey. They are curves through the OKLab colour space (Björn Ottosson, 2020).
#pragma once

#include <array>

#include "io/image.h"

namespace whorl::view {

class ColourMap {
public:
    /// From midnight blue through violet, rose and amber to cream.
    static ColourMap sequential();
    /// From blue through near white to red, equally light on both sides.
    static ColourMap diverging();

    /// `share` runs from 0 to 1. NaN gives a green that neither map has.
    io::Rgb operator()(double share) const;

private:
    explicit ColourMap(io::Rgb (*curve)(double share));

    /// An odd number, so that the middle of the diverging map is one of them.
    std::array<io::Rgb, 511> colours_;
};

/// After so many structures their colours come round again.
inline constexpr int structure_colours = 233;

/// Light grey for 0. Those whose numbers follow each other are far apart in hue.
io::Rgb structure_colour(double number);

}  // namespace whorl::view
