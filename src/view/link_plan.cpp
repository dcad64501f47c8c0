#include "view/link_plan.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <numeric>
#include <tuple>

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
        return {number % columns_ * (across_ * cell_ + between),
                number / columns_ * (up_ * cell_ + between), across_ * cell_, up_ * cell_};
    }

    [[nodiscard]] Point centre(int router) const {
        const Box box = plane(router / across_ / up_);
        const int row = router / across_ % up_;
        return {box.left + (router % across_ + 0.5) * cell_, box.bottom() - (row + 0.5) * cell_};
    }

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

LinkPlan plan_grid(const LinkLoads& loads) {
    const Floor floor(loads.radices);
    LinkPlan plan{floor.width(), floor.height(), {}, {}};
    for (int number = 0; number < floor.planes(); ++number) {
        const std::string name =
            fmt::format("{} {}", loads.radices.size() == 3 ? "z =" : "plane", number);
        plan.planes.push_back({floor.plane(number), floor.planes() > 1 ? name : ""});
    }
    const double cell = floor.cell();
    const double thickness = std::max(0.13 * cell, 1.5);
    for (const LinkLoads::Link& link : loads.links) {
        const Point from = floor.centre(link.router);
        const Point reach = link.leads_to_node ? Point{} : reach_of(link.port);
        const double length = cell - thickness;
        plan.strokes.push_back({link,
                                from,
                                {from.x + length * reach.x, from.y + length * reach.y},
                                link.leads_to_node ? 0.24 * cell + 1 : thickness});
    }
    return plan;
}

LinkPlan plan_ring(const LinkLoads& loads) {
    constexpr int side = 960;
    constexpr double radius = 0.45 * side;
    int routers = 1;
    for (const LinkLoads::Link& link : loads.links)
        routers = std::max({routers, link.router + 1, link.leads_to_node ? 0 : link.target + 1});
    const auto centre = [&](int router) {
        const double angle = 2 * std::numbers::pi * router / routers;
        return Point{side / 2.0 + radius * std::sin(angle), side / 2.0 - radius * std::cos(angle)};
    };
    const double dot = std::min(4 * radius / routers, 36.0);
    LinkPlan plan{side, side, {{{0, 0, side, side}, ""}}, {}};
    for (const LinkLoads::Link& link : loads.links) {
        const Point from = centre(link.router);
        const Point far = link.leads_to_node ? from : centre(link.target);
        plan.strokes.push_back({link,
                                from,
                                {std::midpoint(from.x, far.x), std::midpoint(from.y, far.y)},
                                link.leads_to_node ? dot : dot / 8});
    }
    return plan;
}

}  // namespace

LinkPlan plan_links(const LinkLoads& loads) {
    LinkPlan plan = loads.radices.empty() ? plan_ring(loads) : plan_grid(loads);
    std::ranges::sort(plan.strokes, {}, [](const LinkPlan::Stroke& stroke) {
        return std::tuple(stroke.link.leads_to_node, stroke.link.is_dead, stroke.link.load);
    });
    return plan;
}

}  // namespace whorl::view
