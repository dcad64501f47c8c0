#pragma once

#include <string>
#include <vector>

#include "io/image.h"

namespace whorl::view {

struct Plot {
    struct Point {
        double x = 1;
        double y = 1;
    };

    std::string title;
    std::string caption;
    std::string x_name;
    std::string y_name;
    std::vector<Point> points;
};

/// The points as dots, between logarithmic axes that start at 1. None may be below that.
io::Image draw_log_log(const Plot& plot);

}  // namespace whorl::view
