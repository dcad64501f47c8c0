#include "view/figure.h"

#include <algorithm>
#include <cstdint>

namespace whorl::view {

void rule(io::Image& image, const Box& box, io::Rgb colour) {
    paint(image, box, [colour](int /*x*/, int /*y*/) { return colour; });
}

void draw_line(io::Image& image, Point from, Point to, double thickness, io::Rgb colour) {
    const Point along{to.x - from.x, to.y - from.y};
    const double squared_length = std::max(along.x * along.x + along.y * along.y, 1e-9);
    const auto pixels = [thickness](double one, double other, int size) {
        return std::pair(std::max(Box::rounded(std::min(one, other) - thickness), 0),
                         std::min(Box::rounded(std::max(one, other) + thickness), size));
    };
    const auto [left, right] = pixels(from.x, to.x, image.width());
    const auto [top, bottom] = pixels(from.y, to.y, image.height());
    for (int y = top; y < bottom; ++y) {
        for (int x = left; x < right; ++x) {
            const Point offset{x + 0.5 - from.x, y + 0.5 - from.y};
            const double share =
                std::clamp((offset.x * along.x + offset.y * along.y) / squared_length, 0.0, 1.0);
            const double distance =
                std::hypot(offset.x - share * along.x, offset.y - share * along.y);
            const double cover = std::clamp(thickness / 2 + 0.5 - distance, 0.0, 1.0);
            const auto mix = [cover](std::uint8_t under, std::uint8_t over) {
                return static_cast<std::uint8_t>(Box::rounded(std::lerp(under, over, cover)));
            };
            io::Rgb& pixel = image.at(x, y);
            pixel = {mix(pixel.red, colour.red), mix(pixel.green, colour.green),
                     mix(pixel.blue, colour.blue)};
        }
    }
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

Box chart_box(const std::vector<Tick>& y_ticks) {
    return {margin + left_of_plot(y_ticks), above_plot, 840, 540};
}

void draw_grid(io::Image& image, const Box& plot, const std::vector<Tick>& x_ticks,
               std::string_view x_name, const std::vector<Tick>& y_ticks, std::string_view y_name) {
    constexpr io::Rgb grid_ink{226, 228, 232};
    paint_framed(image, plot, [](int /*x*/, int /*y*/) { return paper; });
    for (const Tick& tick : x_ticks) {
        if (tick.share > 0)
            rule(image, {plot.x_at(tick.share), plot.top, 1, plot.height}, grid_ink);
    }
    for (const Tick& tick : y_ticks) {
        if (tick.share > 0)
            rule(image, {plot.left, plot.y_at(tick.share), plot.width, 1}, grid_ink);
    }
    draw_x_axis(image, plot, x_ticks, x_name);
    draw_y_axis(image, plot, y_ticks, y_name);
}

std::vector<Tick> vertical_ticks(const Scale& scale, int height) {
    // Five intervals are the fewest that always leave two ticks to read the scale by.
    return scale.ticks(std::max(5, height / tick_spacing));
}

ColourBar::ColourBar(Box place, const Scale& scale)
    : box{place.left, place.top, 22, place.height}, ticks(vertical_ticks(scale, place.height)) {}

int ColourBar::right() const {
    // The labels seldom need more, so the frames of a film keep one size.
    constexpr int usual_room = 100;
    return box.right() + tick_length + gap + std::max(widest(ticks) + gap, usual_room);
}

void ColourBar::draw(io::Image& image, const ColourMap& map) const {
    paint_framed(image, box, [&](int /*x*/, int y) { return map((y + 0.5) / box.height); });
    for (const auto& [share, text] : ticks) {
        const int y = box.y_at(share);
        rule(image, {box.right(), y, tick_length, 1});
        label.draw(image, text, Align::left, box.right() + tick_length + gap, y);
    }
}

}  // namespace whorl::view
