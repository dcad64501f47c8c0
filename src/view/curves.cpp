#include "view/curves.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <utility>

#include "view/figure.h"

namespace whorl::view {
namespace {

/// After Okabe and Ito, for eyes that confuse red and green.
constexpr std::array<io::Rgb, 7> curve_inks{{{0, 114, 178},
                                             {213, 94, 0},
                                             {0, 158, 115},
                                             {204, 121, 167},
                                             {230, 159, 0},
                                             {86, 180, 233},
                                             {60, 60, 60}}};
constexpr int legend_row = 26;
constexpr int legend_mark = 28;
constexpr std::size_t most_in_legend = 20;

Scale scale_around(const std::vector<double>& values, bool starts_at_zero) {
    if (values.empty()) return {0, 1};
    const auto [least, greatest] = std::ranges::minmax(values);
    const double low = starts_at_zero ? 0 : least;
    const double room = 0.05 * greatest - 0.05 * low;
    return {starts_at_zero ? 0 : low - room, greatest + room};
}

std::pair<Scale, Scale> scales_of(const Curves& plot) {
    std::vector<double> xs;
    std::vector<double> ys;
    for (const Curve& curve : plot.curves) {
        if (curve.limit) xs.push_back(*curve.limit);
        for (const auto& [x, y, error] : curve.points) {
            xs.push_back(x);
            ys.insert(ys.end(), {y - error, y + error});
        }
    }
    const Scale y_scale = plot.y_scale ? *plot.y_scale : scale_around(ys, plot.starts_at_zero);
    if (!plot.x_words.empty())
        return {{-0.5, static_cast<double>(plot.x_words.size()) - 0.5}, y_scale};
    return {plot.x_scale ? *plot.x_scale : scale_around(xs, plot.starts_at_zero), y_scale};
}

void draw_curve(io::Image& image, const Box& box, const Scale& x_scale, const Scale& y_scale,
                const Curve& curve, const Curves& plot, io::Rgb colour) {
    const auto at = [&](double x, double y) {
        return Point{box.x_at(x_scale.share(x)) + 0.5,
                     box.y_at(std::clamp(y_scale.share(y), 0.0, 1.0)) + 0.5};
    };
    for (int y = box.top; curve.limit && y + 7 < box.bottom(); y += 14)
        rule(image, {box.x_at(x_scale.share(*curve.limit)), y, 2, 7}, colour);
    const Curve::Point* previous = nullptr;
    for (const Curve::Point& point : curve.points) {
        if (!std::isfinite(point.y)) {
            previous = nullptr;
            continue;
        }
        const Point here = at(point.x, point.y);
        if (previous && plot.x_words.empty())
            draw_line(image, at(previous->x, previous->y), here, 2.2, colour);
        previous = &point;
        if (plot.has_dots) draw_line(image, here, here, 8, colour);
        if (point.margin <= 0) continue;
        for (const Point end :
             {at(point.x, point.y - point.margin), at(point.x, point.y + point.margin)}) {
            draw_line(image, here, end, 1.6, colour);
            draw_line(image, {end.x - 6, end.y}, {end.x + 6, end.y}, 1.6, colour);
        }
    }
}

}  // namespace

io::Image draw_curves(const Curves& plot) {
    const auto [x_scale, y_scale] = scales_of(plot);
    std::vector<Tick> x_ticks = plot.x_words.empty() ? x_scale.ticks(10) : std::vector<Tick>{};
    for (const std::string& word : plot.x_words)
        x_ticks.push_back({x_scale.share(static_cast<double>(x_ticks.size())), word});
    const std::vector<Tick> y_ticks = y_scale.ticks(8);
    const Box box = chart_box(y_ticks);
    const std::span named =
        std::span(plot.curves)
            .first(plot.curves.size() > 1 ? std::min(plot.curves.size(), most_in_legend) : 0);
    int legend_width = 0;
    for (const Curve& curve : named)
        legend_width = std::max(legend_width, legend_mark + gap + label.width(curve.name) + margin);

    io::Image image(box.right() + margin + legend_width, box.bottom() + below_plot, paper);
    draw_heading(image, box, plot.title, plot.caption);
    draw_grid(image, box, x_ticks, plot.x_name, y_ticks, plot.y_name);
    for (std::size_t number = 0; number < plot.curves.size(); ++number) {
        const io::Rgb colour = curve_inks[number % curve_inks.size()];
        draw_curve(image, box, x_scale, y_scale, plot.curves[number], plot, colour);
        if (number >= named.size()) continue;
        const int left = box.right() + margin;
        const int y = box.top + legend_row / 2 + static_cast<int>(number) * legend_row;
        rule(image, {left, y - 1, legend_mark, 3}, colour);
        label.draw(image, named[number].name, Align::left, left + legend_mark + gap, y);
    }
    return image;
}

}  // namespace whorl::view
