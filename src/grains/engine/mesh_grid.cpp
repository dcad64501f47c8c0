#include "grains/engine/mesh_grid.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include "grains/particle.h"

namespace whorl::grains {
namespace {

constexpr double most_cubes = 1 << 24;
constexpr double most_listed_triangles = 1 << 25;

using Cube = std::array<int, 3>;

Quad plane_through(const Triple& point, const Triple& normal) {
    return {normal[0], normal[1], normal[2], dot(normal, point)};
}

Facet facet_of(const Triangle& triangle) {
    const auto& corners = triangle.corners;
    const Triple normal =
        unit_along(cross(difference(corners[1], corners[0]), difference(corners[2], corners[0])));
    Facet facet{};
    facet.plane = plane_through(corners[0], normal);
    facet.type = triangle.type;
    for (int k = 0; k < 3; ++k) {
        const Triple along = difference(corners[(k + 1) % 3], corners[k]);
        facet.edges[k] = plane_through(corners[k], unit_along(cross(along, normal)));
        facet.corners[k] = {corners[k][0], corners[k][1], corners[k][2], 1 / squared_norm(along)};
    }
    return facet;
}

Territory bounds_of(std::span<const Triangle> triangles, double margin) {
    Territory bounds{{HUGE_VAL, HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}};
    for (const Triangle& triangle : triangles) {
        for (const Triple& corner : triangle.corners) {
            for (int axis = 0; axis < 3; ++axis) {
                bounds.low[axis] = std::min(bounds.low[axis], corner[axis] - margin);
                bounds.high[axis] = std::max(bounds.high[axis], corner[axis] + margin);
            }
        }
    }
    return bounds;
}

/// As short as the reach, if the cubes and their lists then fit.
double side_for(const Triangles& triangles, const Territory& bounds, double reach, double share) {
    double area = 0;
    double rim = 0;
    for (const auto& [corners, type] : triangles) {
        area +=
            norm(cross(difference(corners[1], corners[0]), difference(corners[2], corners[0]))) / 2;
        for (int k = 0; k < 3; ++k) rim += norm(difference(corners[k], corners[(k + 1) % 3]));
    }
    const auto count = static_cast<double>(triangles.size());
    const auto fits = [&](double side) {
        double cubes = 1;
        for (int axis = 0; axis < 3; ++axis)
            cubes *= (bounds.high[axis] - bounds.low[axis]) / side + 1;
        const double across = 1 + 2 * reach / side;
        const double listed =
            across * (area / (side * side) + across * (rim / (2 * side) + across * count));
        return cubes <= std::max(share * most_cubes, 8.0) &&
               listed <= std::max(share * most_listed_triangles, 8 * count);
    };
    double side = reach;
    while (!fits(side)) side *= 1.25;
    return side;
}

/// The cubes that come within reach of a triangle, and a few more.
class CubeFinder {
public:
    CubeFinder(const MeshBody& body, double reach) : body_(body), reach_(reach) {}

    template <class Use>
    void for_each(const Triangle& triangle, const Facet& facet, const Use& use) {
        const Territory bounds = bounds_of({&triangle, 1}, reach_);
        Block whole{};
        for (int axis = 0; axis < 3; ++axis) {
            whole.first[axis] = cube_at(bounds.low[axis], axis);
            whole.end[axis] = cube_at(bounds.high[axis], axis) + 1;
        }
        for (waiting_ = {whole}; !waiting_.empty();) {
            const Block block = waiting_.back();
            waiting_.pop_back();
            if (!is_near(block, facet)) continue;
            Cube lengths{};
            std::ranges::transform(block.end, block.first, lengths.begin(), std::minus());
            const auto axis = std::ranges::max_element(lengths) - lengths.begin();
            if (lengths[axis] == 1) {
                use((block.first[2] * body_.counts[1] + block.first[1]) * body_.counts[0] +
                    block.first[0]);
                continue;
            }
            const int middle = block.first[axis] + lengths[axis] / 2;
            waiting_.emplace_back(block).end[axis] = middle;
            waiting_.emplace_back(block).first[axis] = middle;
        }
    }

private:
    struct Block {
        Cube first, end;
    };

    [[nodiscard]] int cube_at(double x, int axis) const {
        return std::clamp(static_cast<int>((x - body_.low[axis]) * body_.cells_per_length), 0,
                          body_.counts[axis] - 1);
    }

    [[nodiscard]] bool is_near(const Block& block, const Facet& facet) const {
        const double half_side = 0.5 / body_.cells_per_length;
        Triple centre{};
        Triple half{};
        for (int axis = 0; axis < 3; ++axis) {
            centre[axis] = body_.low[axis] + (block.first[axis] + block.end[axis]) * half_side;
            half[axis] = (block.end[axis] - block.first[axis]) * half_side;
        }
        const auto height = [&](const Quad& plane) { return dot(xyz(plane), centre) - plane.w; };
        const auto spread = [&](const Quad& plane) {
            return dot({std::abs(plane.x), std::abs(plane.y), std::abs(plane.z)}, half);
        };
        const double above = std::max(std::abs(height(facet.plane)) - spread(facet.plane), 0.0);
        double aside = 0;
        for (const Quad& edge : facet.edges) aside = std::max(aside, height(edge) - spread(edge));
        return above * above + aside * aside <= reach_ * reach_;
    }

    const MeshBody& body_;
    double reach_;
    std::vector<Block> waiting_;
};

}  // namespace

MeshGrid::MeshGrid(const Triangles& triangles, double reach, double share)
    : facets(triangles.size()) {
    reach *= 1.001;  // for rounding
    std::ranges::transform(triangles, facets.begin(), facet_of);
    const Territory bounds = bounds_of(triangles, reach);
    body.cells_per_length = 1 / side_for(triangles, bounds, reach, share);
    std::size_t cubes = 1;
    for (int axis = 0; axis < 3; ++axis) {
        body.low[axis] = bounds.low[axis];
        body.counts[axis] =
            static_cast<int>((bounds.high[axis] - bounds.low[axis]) * body.cells_per_length) + 1;
        cubes *= body.counts[axis];
    }

    std::vector<std::array<std::uint32_t, 2>> found;
    CubeFinder finder(body, reach);
    cells.assign(cubes + 1, 0);
    for (std::uint32_t n = 0; n < triangles.size(); ++n) {
        finder.for_each(triangles[n], facets[n], [&](std::uint32_t cube) {
            found.push_back({cube, n});
            ++cells[cube];
        });
    }
    std::inclusive_scan(cells.begin(), cells.end(), cells.begin(), std::plus(),
                        static_cast<std::uint32_t>(cells.size()));
    cells.resize(cells.back());
    std::ranges::reverse(found);
    for (const auto& [cube, triangle] : found) cells[--cells[cube]] = triangle;
}

}  // namespace whorl::grains
