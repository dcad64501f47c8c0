#include "view/picture.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "view/colour_map.h"
#include "view/figure.h"
#include "view/resample.h"
#include "view/scale.h"

namespace whorl::view {
namespace {

// Lengths are in pixels.
constexpr int longest_side = 960;
constexpr int shortest_side = 160;

/// Where everything goes.
struct Layout {
    Box plot;
    std::optional<ColourBar> bar;
    std::vector<Tick> x_ticks, y_ticks;
    std::string caption;
    int width = 0, height = 0;
};

double length(const Axis& axis) { return static_cast<double>(axis.cells) * axis.spacing; }

Scale scale_of(const Axis& axis) { return {axis.origin, axis.origin + length(axis)}; }

/// As many as leave room between their labels.
std::vector<Tick> horizontal_ticks(const Scale& scale, int width) {
    for (int intervals = std::max(5, width / tick_spacing);; --intervals) {
        std::vector<Tick> ticks = scale.ticks(intervals);
        if (ticks.size() < 2) return ticks;
        if ((ticks[1].share - ticks[0].share) * width >= widest(ticks) + 2 * gap) return ticks;
        if (intervals == 2) return {ticks.back()};
    }
}

std::string caption_of(const io::Snapshot& snapshot, const Field& field) {
    const Mesh& mesh = snapshot.mesh;
    const std::string flat = fmt::format("step {}  ·  time {}  ·  {} × {}", snapshot.step,
                                         typeset(snapshot.time), mesh[0].cells, mesh[1].cells);
    if (mesh.size() == 2) return flat + " cells";
    const double place = static_cast<double>(middle_plane(mesh).first) +
                         (field.centering == Centering::cell ? 0.5 : 0);
    return fmt::format("{} × {} cells  ·  middle plane, z = {}", flat, mesh[2].cells,
                       typeset(mesh[2].origin + place * mesh[2].spacing));
}

Layout lay_out(const io::Snapshot& snapshot, const Field& field, const Scale& colours) {
    const Axis& x = snapshot.mesh[0];
    const Axis& y = snapshot.mesh[1];
    const double longer = std::max(length(x), length(y));
    const int true_width = Box::rounded(length(x) / longer * longest_side);
    const int true_height = Box::rounded(length(y) / longer * longest_side);

    Layout layout;
    layout.caption = caption_of(snapshot, field);
    if (std::min(true_width, true_height) < shortest_side) layout.caption += "  ·  not to scale";

    Box& plot = layout.plot;
    plot.width = std::max(true_width, shortest_side);
    plot.height = std::max(true_height, shortest_side);
    layout.x_ticks = horizontal_ticks(scale_of(x), plot.width);
    layout.y_ticks = vertical_ticks(scale_of(y), plot.height);

    plot.left = margin + std::max(left_of_plot(layout.y_ticks), widest(layout.x_ticks) / 2);
    plot.top = above_plot;
    const ColourBar& bar =
        layout.bar.emplace(Box{plot.right() + margin, plot.top, 0, plot.height}, colours);

    layout.width = std::max(bar.right(), plot.left + label.width(layout.caption) + margin);
    layout.height = plot.bottom() + below_plot;
    return layout;
}

}  // namespace

io::Image draw_field(const io::Snapshot& snapshot, const Field& field) {
    const std::vector<double> values = snapshot.read(field, middle_plane(snapshot.mesh));
    const Scale scale = Scale::covering(values, field.is_signed);
    const ColourMap map =
        scale.is_centred_on_zero() ? ColourMap::diverging() : ColourMap::sequential();
    const Layout layout = lay_out(snapshot, field, scale);
    const Box& plot = layout.plot;
    const std::vector<double> pixels =
        resample(values, snapshot.mesh, field.centering, plot.width, plot.height);

    io::Image image = sheet(layout.width, layout.height);
    draw_heading(image, plot, field.name, layout.caption);
    paint_framed(image, plot,
                 [&](int x, int y) { return map(scale.share(pixels[y * plot.width + x])); });
    layout.bar->draw(image, map);
    draw_x_axis(image, plot, layout.x_ticks, "x");
    draw_y_axis(image, plot, layout.y_ticks, "y");
    return image;
}

}  // namespace whorl::view
