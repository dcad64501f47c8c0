#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/image.h"
#include "view/scale.h"

namespace whorl::view {

struct Curve {
    struct Point {
        double x = 0;
        double y = 0;
        double margin = 0;  ///< of the interval around y
    };

    std::string name;
    std::vector<Point> points;
    std::optional<double> limit;  ///< an x to mark with a dashed line
};

struct Curves {
    std::string title;
    std::string caption;
    std::string x_name;
    std::string y_name;
    std::vector<std::string> x_words;  ///< if x is 0, 1, ... for these
    bool starts_at_zero = false;
    std::vector<Curve> curves;
    bool has_dots = true;
    std::optional<Scale> x_scale{}, y_scale{};  ///< else linear, and around the points
};

/// Joined dots with error bars, between axes. All numbers are finite, but for a y that leaves a
/// gap.
io::Image draw_curves(const Curves& plot);

}  // namespace whorl::view
