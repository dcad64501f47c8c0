#include "view/plot.h"

#include <algorithm>

#include "view/figure.h"

namespace whorl::view {
namespace {

constexpr io::Rgb dot_ink{33, 102, 172};
constexpr double dot_width = 9;

Scale log_scale_of(const Plot& plot, double Plot::Point::*coordinate) {
    double greatest = 1;
    for (const Plot::Point& point : plot.points) greatest = std::max(greatest, point.*coordinate);
    return counting_scale(greatest);
}

}  // namespace

io::Image draw_log_log(const Plot& plot) {
    const Scale x_scale = log_scale_of(plot, &Plot::Point::x);
    const Scale y_scale = log_scale_of(plot, &Plot::Point::y);
    const std::vector<Tick> x_ticks = x_scale.ticks(12);
    const std::vector<Tick> y_ticks = y_scale.ticks(12);
    const Box box = chart_box(y_ticks);

    io::Image image(box.right() + margin, box.bottom() + below_plot, paper);
    draw_heading(image, box, plot.title, plot.caption);
    draw_grid(image, box, x_ticks, plot.x_name, y_ticks, plot.y_name);
    for (const auto& [x, y] : plot.points) {
        const Point centre{box.x_at(x_scale.share(x)) + 0.5, box.y_at(y_scale.share(y)) + 0.5};
        draw_line(image, centre, centre, dot_width, dot_ink);
    }
    return image;
}

}  // namespace whorl::view
