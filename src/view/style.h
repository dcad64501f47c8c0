#pragma once

#include <array>
#include <cmath>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/mesh.h"
#include "io/snapshot.h"
#include "view/colour_map.h"
#include "view/scale.h"

namespace whorl::view {

/// What the user chooses of a state's picture.
struct Style {
    struct Range {
        double low, high;
    };

    Field field;
    std::optional<io::Slice> slice{};  ///< else the middle plane of constant z
    std::optional<Range> range{};      ///< else that of the values
    bool is_logarithmic = false;

    [[nodiscard]] std::string title() const;
    [[nodiscard]] Scale scale_for(const Reach& values) const;
};

/// What a picture must have room for. Pictures that share it have one size and one set of colours.
struct Framing {
    /// Of spheres and their box, across and upwards as they are seen.
    struct Scene {
        std::array<double, 2> least{HUGE_VAL, HUGE_VAL};
        std::array<double, 2> most{-HUGE_VAL, -HUGE_VAL};
    };

    Reach values;
    Scene scene;
    int caption_width = 0;

    void cover(std::span<const double> more_values, std::string_view caption);
};

ColourMap map_for(const Scale& scale);

}  // namespace whorl::view
