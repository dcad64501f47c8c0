#include "view/links.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "view/colour_map.h"
#include "view/figure.h"
#include "view/link_plan.h"

namespace whorl::view {

io::Image draw_link_loads(const LinkLoads& loads) {
    constexpr io::Rgb ground{214, 217, 223};
    const double greatest = std::ranges::max(loads.links, {}, &LinkLoads::Link::load).load;
    const Scale scale(0, greatest > 0 ? greatest : 1);
    const ColourMap map = ColourMap::sequential();
    const LinkPlan plan = plan_links(loads);
    std::string caption = fmt::format("{} routers  ·  flits per cycle, over {} cycles",
                                      fmt::join(loads.radices, " × "), loads.cycles);
    if (std::ranges::any_of(loads.links, &LinkLoads::Link::is_dead))
        caption += "  ·  green is dead";

    const int top = above_plot + (plan.planes.size() > 1 ? label.size : 0);
    const Box all{margin, above_plot, plan.width, top - above_plot + plan.height};
    const ColourBar bar({all.right() + margin, top, 0, std::max(plan.height, 160)}, scale);
    io::Image image(std::max(bar.right(), label.width(caption) + 2 * margin),
                    std::max(all.bottom(), bar.box.bottom()) + margin, paper);
    draw_heading(image, all, "channel load", caption);
    bar.draw(image, map);
    for (const auto& [box, name] : plan.planes) {
        rule(image, {margin + box.left, top + box.top, box.width, box.height}, ground);
        label.draw(image, name, Align::left, margin + box.left, top + box.top - 12);
    }
    const auto placed = [&](Point point) { return Point{margin + point.x, top + point.y}; };
    for (const auto& [link, from, to, thickness] : plan.strokes) {
        if (link.leads_to_node) draw_line(image, placed(from), placed(to), 1.25 * thickness, paper);
        draw_line(image, placed(from), placed(to), thickness,
                  map(link.is_dead ? NAN : scale.share(link.load)));
    }
    return image;
}

}  // namespace whorl::view
