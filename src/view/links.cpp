#include "view/links.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "view/colour_map.h"
#include "view/figure.h"

namespace whorl::view {
namespace {

/// Where the routers go. Lengths are in pixels.
class Floor {
public:
    explicit Floor(const std::vector<int>& radices)
        : across_(radices[0]),
          up_(radices.size() > 1 ? radices[1] : 1),
          planes_(std::accumulate(radices.begin(), radices.end(), 1, std::multiplies{}) / across_ /
                  up_),
          columns_(std::clamp(Box::rounded(std::ceil(std::sqrt(1.0 * planes_ * up_ / across_))), 1,
                              planes_)),
          rows_((planes_ + columns_ - 1) / columns_),
          cell_(std::clamp(usual_side / std::max(columns_ * across_, rows_ * up_), 5, 120)) {}

    [[nodiscard]] int planes() const { return planes_; }
    [[nodiscard]] int cell() const { return cell_; }
    [[nodiscard]] int width() const { return columns_ * (across_ * cell_ + between) - between; }
    [[nodiscard]] int height() const { return rows_ * (up_ * cell_ + between) - between; }

    [[nodiscard]] Box plane(int number) const {
        return {margin + number % columns_ * (across_ * cell_ + between),
                top() + number / columns_ * (up_ * cell_ + between), across_ * cell_, up_ * cell_};
    }

    [[nodiscard]] Point centre(int router) const {
        const Box box = plane(router / across_ / up_);
        const int row = router / across_ % up_;
        return {box.left + (router % across_ + 0.5) * cell_, box.bottom() - (row + 0.5) * cell_};
    }

    [[nodiscard]] int top() const { return above_plot + (planes_ > 1 ? label.size : 0); }

private:
    static constexpr int usual_side = 960;
    static constexpr int between = 34;

    int across_;
    int up_;
    int planes_;
    int columns_;
    int rows_;
    int cell_;
};

/// From a router's centre, in cells. The dimensions beyond the second share one direction.
Point reach_of(int port) {
    const double sign = port % 2 == 0 ? 1 : -1;
    if (port >= 4) return {0.3 * sign, -0.3 * sign};
    return port < 2 ? Point{0.5 * sign, 0} : Point{0, -0.5 * sign};
}

}  // namespace

io::Image draw_link_loads(const LinkLoads& loads) {
    constexpr io::Rgb ground{214, 217, 223};
    std::vector<LinkLoads::Link> links = loads.links;
    // Where links share a place, the dead or the busiest one is drawn last.
    std::ranges::sort(links, {}, [](const LinkLoads::Link& link) {
        return std::tuple(link.leads_to_node, link.is_dead, link.load);
    });
    const double greatest = std::ranges::max(links, {}, &LinkLoads::Link::load).load;
    const Scale scale(0, greatest > 0 ? greatest : 1);
    const ColourMap map = ColourMap::sequential();
    const Floor floor(loads.radices);
    std::string caption = fmt::format("{} routers  ·  flits per cycle, over {} cycles",
                                      fmt::join(loads.radices, " × "), loads.cycles);
    if (std::ranges::any_of(links, &LinkLoads::Link::is_dead)) caption += "  ·  green is dead";

    const Box all{margin, above_plot, floor.width(), floor.top() - above_plot + floor.height()};
    const ColourBar bar({all.right() + margin, floor.top(), 0, std::max(floor.height(), 160)},
                        scale);
    io::Image image(std::max(bar.right(), label.width(caption) + 2 * margin),
                    std::max(all.bottom(), bar.box.bottom()) + margin, paper);
    draw_heading(image, all, "channel load", caption);
    bar.draw(image, map);
    for (int number = 0; number < floor.planes(); ++number) {
        const Box box = floor.plane(number);
        rule(image, box, ground);
        if (floor.planes() > 1)
            label.draw(image,
                       fmt::format("{} {}", loads.radices.size() == 3 ? "z =" : "plane", number),
                       Align::left, box.left, box.top - 12);
    }
    const double cell = floor.cell();
    for (const LinkLoads::Link& link : links) {
        const io::Rgb colour = map(link.is_dead ? NAN : scale.share(link.load));
        const Point from = floor.centre(link.router);
        if (link.leads_to_node) {
            draw_line(image, from, from, 0.3 * cell + 1, paper);
            draw_line(image, from, from, 0.24 * cell + 1, colour);
        } else {
            const double thickness = std::max(0.13 * cell, 1.5);
            const Point reach = reach_of(link.port);
            const double length = cell - thickness;
            draw_line(image, from, {from.x + length * reach.x, from.y + length * reach.y},
                      thickness, colour);
        }
    }
    return image;
}

}  // namespace whorl::view
