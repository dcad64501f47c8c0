#include "view/figure.h"

#include <algorithm>

namespace whorl::view {

void rule(io::Image& image, const Box& box, io::Rgb colour) {
    paint(image, box, [colour](int /*x*/, int /*y*/) { return colour; });
}

int widest(const std::vector<Tick>& ticks) {
    int width = 0;
    for (const Tick& tick : ticks) width = std::max(width, label.width(tick.label));
    return width;
}

int left_of_plot(const std::vector<Tick>& ticks) {
    return axis_name.size + widest(ticks) + 2 * gap + tick_length;
}

void draw_heading(io::Image& image, const Box& plot, std::string_view title,
                  std::string_view caption) {
    constexpr Lettering large{.size = 28, .colour = ink};
    large.draw(image, title, Align::left, plot.left, margin + gap);
    label.draw(image, caption, Align::left, plot.left, plot.top - label.size - gap);
}

void draw_x_axis(io::Image& image, const Box& plot, const std::vector<Tick>& ticks,
                 std::string_view name) {
    const int y = plot.bottom() + tick_length + gap + label.size / 2;
    for (const auto& [share, text] : ticks) {
        const int x = plot.x_at(share);
        rule(image, {x, plot.bottom(), 1, tick_length});
        label.draw(image, text, Align::centre, x, y);
    }
    axis_name.draw(image, name, Align::centre, plot.x_at(0.5), image.height() - margin - gap / 2);
}

void draw_y_axis(io::Image& image, const Box& plot, const std::vector<Tick>& ticks,
                 std::string_view name) {
    for (const auto& [share, text] : ticks) {
        const int y = plot.y_at(share);
        rule(image, {plot.left - tick_length, y, tick_length, 1});
        label.draw(image, text, Align::right, plot.left - tick_length - gap, y);
    }
    if (name.size() == 1) {
        axis_name.draw(image, name, Align::left, margin, plot.y_at(0.5));
        return;
    }
    io::Image level(plot.height, axis_name.size + gap, paper);
    axis_name.draw(level, name, Align::centre, level.width() / 2, level.height() / 2);
    paint(image, {margin - gap, plot.top, level.height(), level.width()},
          [&](int x, int y) { return level.at(y, x); });
}

}  // namespace whorl::view
