#include "view/plot.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "view/figure.h"

namespace whorl::view {
namespace {

constexpr io::Rgb dot_ink{33, 102, 172};
constexpr io::Rgb grid_ink{226, 228, 232};
constexpr int plot_width = 840;
constexpr int plot_height = 540;
constexpr int dot_radius = 5;

LogScale log_scale_of(const Plot& plot, double Plot::Point::*coordinate) {
    double greatest = 1;
    for (const Plot::Point& point : plot.points) greatest = std::max(greatest, point.*coordinate);
    return LogScale(greatest);
}

void draw_dot(io::Image& image, int x, int y) {
    for (int down = -dot_radius; down <= dot_radius; ++down) {
        for (int across = -dot_radius; across <= dot_radius; ++across) {
            const double cover = std::clamp(dot_radius - std::hypot(across, down), 0.0, 1.0);
            const auto mix = [cover](std::uint8_t under, std::uint8_t over) {
                return static_cast<std::uint8_t>(Box::rounded(std::lerp(under, over, cover)));
            };
            io::Rgb& pixel = image.at(x + across, y + down);
            pixel = {mix(pixel.red, dot_ink.red), mix(pixel.green, dot_ink.green),
                     mix(pixel.blue, dot_ink.blue)};
        }
    }
}

}  // namespace

io::Image draw_log_log(const Plot& plot) {
    const LogScale x_scale = log_scale_of(plot, &Plot::Point::x);
    const LogScale y_scale = log_scale_of(plot, &Plot::Point::y);
    const std::vector<Tick> x_ticks = x_scale.ticks();
    const std::vector<Tick> y_ticks = y_scale.ticks();
    const Box box{margin + left_of_plot(y_ticks), above_plot, plot_width, plot_height};

    io::Image image(box.right() + margin, box.bottom() + below_plot, paper);
    draw_heading(image, box, plot.title, plot.caption);
    paint_framed(image, box, [](int /*x*/, int /*y*/) { return paper; });
    for (const Tick& tick : x_ticks) {
        rule(image, {box.x_at(tick.share), box.top, 1, box.height}, grid_ink);
    }
    for (const Tick& tick : y_ticks) {
        rule(image, {box.left, box.y_at(tick.share), box.width, 1}, grid_ink);
    }
    draw_x_axis(image, box, x_ticks, plot.x_name);
    draw_y_axis(image, box, y_ticks, plot.y_name);
    for (const auto& [x, y] : plot.points) {
        draw_dot(image, box.x_at(x_scale.share(x)), box.y_at(y_scale.share(y)));
    }
    return image;
}

}  // namespace whorl::view
