// What all pictures have in common: the style, a framed box, a heading and ticks.
#pragma once

#include <cmath>
#include <string_view>
#include <vector>

#include "io/image.h"
#include "view/colour_map.h"
#include "view/lettering.h"
#include "view/scale.h"

namespace whorl::view {

inline constexpr io::Rgb paper{255, 255, 255};
inline constexpr io::Rgb ink{32, 34, 40};
inline constexpr io::Rgb faint_ink{92, 96, 106};
inline constexpr Lettering axis_name{.size = 20, .colour = ink};
inline constexpr Lettering label{.size = 17, .colour = faint_ink};

// Lengths are in pixels.
inline constexpr int margin = 28;
inline constexpr int gap = 8;
inline constexpr int tick_length = 6;
inline constexpr int above_plot = 92;
inline constexpr int below_plot = 80;
inline constexpr int tick_spacing = 80;

struct Box {
    int left = 0, top = 0, width = 0, height = 0;

    [[nodiscard]] int right() const { return left + width; }
    [[nodiscard]] int bottom() const { return top + height; }
    /// The ends of a scale fall on the frame, which lies just outside the box.
    [[nodiscard]] int x_at(double share) const { return left - 1 + rounded(share * (width + 1)); }
    [[nodiscard]] int y_at(double share) const { return bottom() - rounded(share * (height + 1)); }

    static int rounded(double pixels) { return static_cast<int>(std::lround(pixels)); }
};

/// Of blank paper. Its sizes are made even, which video encoders want.
inline io::Image sheet(int width, int height) {
    return {width + width % 2, height + height % 2, paper};
}

/// `colour_at` takes pixels from the box's lower left corner.
template <class ColourAt>
void paint(io::Image& image, const Box& box, const ColourAt& colour_at) {
    for (int y = 0; y < box.height; ++y) {
        for (int x = 0; x < box.width; ++x) {
            image.at(box.left + x, box.bottom() - 1 - y) = colour_at(x, y);
        }
    }
}

void rule(io::Image& image, const Box& box, io::Rgb colour = faint_ink);

template <class ColourAt>
void paint_framed(io::Image& image, const Box& box, const ColourAt& colour_at) {
    rule(image, {box.left - 1, box.top - 1, box.width + 2, box.height + 2});
    paint(image, box, colour_at);
}

/// In pixels from the top left corner of an image.
struct Point {
    double x = 0;
    double y = 0;
};

/// With smooth edges and round ends, so one of no length is a dot.
void draw_line(io::Image& image, Point from, Point to, double thickness, io::Rgb colour);

/// The width of the longest label.
int widest(const std::vector<Tick>& ticks);

/// What the name and the ticks of a vertical axis take.
int left_of_plot(const std::vector<Tick>& ticks);

void draw_heading(io::Image& image, const Box& plot, std::string_view title,
                  std::string_view caption);

/// The ticks, and the name at the foot of the image.
void draw_x_axis(io::Image& image, const Box& plot, const std::vector<Tick>& ticks,
                 std::string_view name);
/// Likewise. A name of more than one letter is turned to run upwards.
void draw_y_axis(io::Image& image, const Box& plot, const std::vector<Tick>& ticks,
                 std::string_view name);

/// The usual place of a chart, and its frame, grid and axes.
Box chart_box(const std::vector<Tick>& y_ticks);
void draw_grid(io::Image& image, const Box& plot, const std::vector<Tick>& x_ticks,
               std::string_view x_name, const std::vector<Tick>& y_ticks, std::string_view y_name);

/// As many as suit a vertical axis.
std::vector<Tick> vertical_ticks(const Scale& scale, int height);

struct ColourBar {
    /// It has a width of its own.
    ColourBar(Box place, const Scale& scale);

    /// Of the room for its labels.
    [[nodiscard]] int right() const;
    void draw(io::Image& image, const ColourMap& map) const;

    Box box;
    std::vector<Tick> ticks;
};

}  // namespace whorl::view
