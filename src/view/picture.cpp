#include "view/picture.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <vector>

#include "view/colour_map.h"
#include "view/curves.h"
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

/// The plane that a picture shows.
struct Section {
    std::array<std::string, 2> names{};  ///< of the axes across and upwards
    Mesh mesh;
    std::array<int, 2> size{};  ///< in pixels
    std::vector<double> values;
    std::string caption;
};

std::string axis_letter(int axis) { return {"xyz"[axis]}; }

std::string caption_of(const io::Snapshot& snapshot, const Field& field, const io::Slice& slice) {
    const Mesh& mesh = snapshot.mesh;
    const std::string line = fmt::format("step {}  ·  time {}  ·  {}", snapshot.step,
                                         typeset(snapshot.time), mesh[0].cells);
    if (mesh.size() == 1) return line + " cells";
    const std::string flat = fmt::format("{} × {}", line, mesh[1].cells);
    if (snapshot.thinning > 1)
        return fmt::format("{} cells, one in {} each way", flat, snapshot.thinning);
    if (mesh.size() == 2) return flat + " cells";
    const Axis& axis = mesh[slice.axis];
    const double place =
        static_cast<double>(slice.index) + (field.centering == Centering::cell ? 0.5 : 0);
    return fmt::format("{} × {} cells  ·  plane {}, {} = {}", flat, mesh[2].cells, slice.index,
                       axis_letter(slice.axis), typeset(axis.origin + place * axis.spacing));
}

Section section_of(const io::Snapshot& snapshot, const Style& style) {
    const io::Slice slice = style.slice.value_or(io::Slice{2, middle_plane(snapshot.mesh).first});
    Section section;
    const std::array axes{slice.axis == 0 ? 1 : 0, slice.axis == 2 ? 1 : 2};
    section.names = {axis_letter(axes[0]), axis_letter(axes[1])};
    section.values = io::read_slice(snapshot, style.field, slice);
    section.caption = caption_of(snapshot, style.field, slice);
    if (snapshot.mesh.size() == 1) return section;
    section.mesh = {snapshot.mesh[axes[0]], snapshot.mesh[axes[1]]};
    const double longer = std::max(length(section.mesh[0]), length(section.mesh[1]));
    for (int n = 0; n < 2; ++n) {
        const int true_size = Box::rounded(length(section.mesh[n]) / longer * longest_side);
        section.size[n] = std::max(true_size, shortest_side);
        if (true_size < shortest_side) section.caption += "  ·  not to scale";
    }
    return section;
}

Layout lay_out(const Section& section, const Scale& colours, int caption_width) {
    const Axis& x = section.mesh[0];
    const Axis& y = section.mesh[1];
    Layout layout;
    Box& plot = layout.plot;
    plot.width = section.size[0];
    plot.height = section.size[1];
    layout.x_ticks = horizontal_ticks(scale_of(x), plot.width);
    layout.y_ticks = vertical_ticks(scale_of(y), plot.height);

    plot.left = margin + std::max(left_of_plot(layout.y_ticks), widest(layout.x_ticks) / 2);
    plot.top = above_plot;
    const ColourBar& bar =
        layout.bar.emplace(Box{plot.right() + margin, plot.top, 0, plot.height}, colours);

    layout.width = std::max(bar.right(), plot.left + caption_width + margin);
    layout.height = plot.bottom() + below_plot;
    return layout;
}

io::Image draw_line_field(const Axis& x, const Section& section, const Style& style,
                          const Scale& scale) {
    Curve curve;
    for (const double value : section.values)
        curve.points.push_back({x.centre_of(std::ssize(curve.points)), value});
    return draw_curves({style.title(),
                        section.caption,
                        "x",
                        style.field.name,
                        {},
                        false,
                        {curve},
                        false,
                        scale_of(x),
                        scale});
}

io::Image draw_section(const Section& section, const Style& style, const Framing& framing) {
    const Scale scale = style.scale_for(framing.values);
    const ColourMap map = map_for(scale);
    const bool has_bar = style.field.name != structure_field;
    const Layout layout = lay_out(section, scale, framing.caption_width);
    const Box& plot = layout.plot;
    const std::vector<double> pixels = resample(section.values, section.mesh, style.field.centering,
                                                plot.width, plot.height, has_bar);

    const int bare_width =
        std::max(plot.width + widest(layout.x_ticks) / 2, framing.caption_width) + plot.left +
        margin;
    io::Image image = sheet(has_bar ? layout.width : bare_width, layout.height);
    draw_heading(image, plot, style.title(), section.caption);
    paint_framed(image, plot, [&](int x, int y) {
        const double value = pixels[y * plot.width + x];
        return has_bar ? map(scale.share(value)) : structure_colour(value);
    });
    if (has_bar) layout.bar->draw(image, map);
    draw_x_axis(image, plot, layout.x_ticks, section.names[0]);
    draw_y_axis(image, plot, layout.y_ticks, section.names[1]);
    return image;
}

}  // namespace

io::Image draw_diagram(const Diagram& diagram) {
    Framing framing;
    framing.cover(diagram.values, diagram.caption);
    return draw_section({diagram.axis_names,
                         diagram.mesh,
                         {longest_side, 2 * longest_side / 3},
                         diagram.values,
                         diagram.caption},
                        {.field = {diagram.title}}, framing);
}

void frame_field(const io::Snapshot& snapshot, const Style& style, Framing& framing) {
    const Section section = section_of(snapshot, style);
    framing.cover(section.values, section.caption);
}

io::Image draw_field(const io::Snapshot& snapshot, const Style& style, Framing framing) {
    const Section section = section_of(snapshot, style);
    framing.cover(section.values, section.caption);
    if (snapshot.mesh.size() > 1) return draw_section(section, style, framing);
    return draw_line_field(snapshot.mesh[0], section, style, style.scale_for(framing.values));
}

}  // namespace whorl::view
