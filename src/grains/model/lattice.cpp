#include "grains/model/lattice.h"

#include <cmath>
#include <utility>

#include "grains/fault.h"
#include "grains/model/region.h"

namespace whorl::grains {
namespace {

constexpr double most_sites = 4e9;

/// Of the images of a box's corners.
template <class Map>
Extent mapped_bounds(const Extent& box, const Map& map) {
    Extent bounds{map(box.low), map(box.low)};
    for (int corner = 1; corner < 8; ++corner) {
        Triple point{};
        for (int axis = 0; axis < 3; ++axis) {
            point[axis] = (corner >> axis & 1) == 0 ? box.low[axis] : box.high[axis];
        }
        bounds = hull_of(bounds, {map(point), map(point)});
    }
    return bounds;
}

void check_plan(const LatticePlan& plan, int dimensions) {
    const auto& [x, y, z] = plan.orientation;
    if (dot(x, y) != 0 || dot(y, z) != 0 || dot(x, z) != 0 || determinant(plan.orientation) <= 0) {
        fault("the orient vectors must be orthogonal and right-handed");
    }
    if (determinant(plan.edges) == 0)
        fault("a1, a2 and a3 lie in one plane; they must span a cell");
    const auto leaves_plane = [](const Matrix& m) {
        return m[0][2] != 0 || m[1][2] != 0 || m[2][0] != 0 || m[2][1] != 0;
    };
    if (dimensions == 2 &&
        (plan.origin[2] != 0 || leaves_plane(plan.orientation) || leaves_plane(plan.edges))) {
        fault("in 2D a lattice must stay in the plane of x and y");
    }
}

}  // namespace

Lattice::Lattice(LatticePlan plan, int dimensions, bool is_reduced) : plan_(std::move(plan)) {
    if (plan_.basis.empty()) {
        spacing_.fill(plan_.scale);
        return;
    }
    check_plan(plan_, dimensions);
    if (is_reduced) {
        const double density =
            static_cast<double>(basis_size()) / std::abs(determinant(plan_.edges));
        plan_.scale = std::pow(density / plan_.scale, 1.0 / dimensions);
    }
    for (Triple& direction : plan_.orientation) direction = unit_along(direction);
    const Extent cell =
        mapped_bounds({{}, {1, 1, 1}}, [&](const Triple& c) { return offset_of(c); });
    spacing_ =
        plan_.spacing ? scaled(*plan_.spacing, plan_.scale) : difference(cell.high, cell.low);
    for (int axis = 0; axis < 3; ++axis) shift_[axis] = spacing_[axis] * plan_.origin[axis];
}

Triple Lattice::offset_of(const Triple& cell) const {
    return product(plan_.orientation, scaled(product(transpose(plan_.edges), cell), plan_.scale));
}

void Lattice::for_each_site(const Extent& bounds,
                            const std::function<void(const Triple&, std::size_t)>& use) const {
    const Matrix to_cells = inverse_of(transpose(
        {offset_of(unit_matrix[0]), offset_of(unit_matrix[1]), offset_of(unit_matrix[2])}));
    const Extent cells = mapped_bounds(
        bounds, [&](const Triple& x) { return product(to_cells, difference(x, shift_)); });
    std::array<std::int64_t, 3> first{};
    std::array<std::int64_t, 3> last{};
    auto sites = static_cast<double>(basis_size());
    for (int axis = 0; axis < 3; ++axis) {
        sites *= cells.high[axis] - cells.low[axis] + 1;
        if (!(sites <= most_sites && std::abs(cells.low[axis]) < 1e15)) {
            fault("the lattice has more than {:g} sites there; is its scale in the right units?",
                  most_sites);
        }
        first[axis] = static_cast<std::int64_t>(std::floor(cells.low[axis])) - 1;
        last[axis] = static_cast<std::int64_t>(std::floor(cells.high[axis])) + 1;
    }
    const auto use_cell = [&](const Triple& cell) {
        for (std::size_t place = 0; place < basis_size(); ++place) {
            Triple site = cell;
            add_to(site, plan_.basis[place]);
            site = offset_of(site);
            add_to(site, shift_);
            use(site, place);
        }
    };
    for (std::int64_t k = first[2]; k <= last[2]; ++k) {
        for (std::int64_t j = first[1]; j <= last[1]; ++j) {
            for (std::int64_t i = first[0]; i <= last[0]; ++i) {
                use_cell({static_cast<double>(i), static_cast<double>(j), static_cast<double>(k)});
            }
        }
    }
}

}  // namespace whorl::grains
