#include "core/simulation.h"

namespace whorl {

std::vector<float> Simulation::sample(const Field& field, const Sampling& sampling) {
    const auto& [x, y, z] = sampling;
    const std::int64_t width = points_of(block(), field.centering, mesh()).length(0);
    std::vector<float> values;
    for (std::int64_t k = 0; k < z.count; ++k) {
        const std::vector<double> plane = read(field, {z.at(k), 1});
        for (std::int64_t j = 0; j < y.count; ++j) {
            for (std::int64_t i = 0; i < x.count; ++i)
                values.push_back(static_cast<float>(plane[y.at(j) * width + x.at(i)]));
        }
    }
    return values;
}

Sprites Simulation::sprites(const SpriteRequest& request) {
    const Spheres all = spheres();
    Sprites found{.shown = {}, .dimensions = all.dimensions, .low = all.low, .high = all.high};
    if (all.count == 0) return found;
    const Spheres::Record& position = all.record("position");
    const Spheres::Record& radius = all.record("radius");
    const auto coordinate = [&](std::size_t row, std::size_t axis) {
        return axis < position.columns.size() ? position.at(row, axis) : 0;
    };

    std::vector<std::size_t> rows;
    for (std::size_t row = 0; row < all.count; ++row) {
        const double reach = radius.at(row, 0);
        bool is_inside = true;
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const double centre = coordinate(row, axis);
            is_inside &=
                centre + reach >= request.low[axis] && centre - reach <= request.high[axis];
        }
        if (is_inside) rows.push_back(row);
    }
    found.in_request = rows.size();

    const std::uint32_t limit = thinning_limit(request.most, rows.size());
    const auto value = quantity_of(all, request.quantity);
    for (const std::size_t row : rows) {
        if (found.shown.size() == request.most) break;
        if (static_cast<std::uint32_t>(row * thinning_factor) > limit) continue;
        found.shown.push_back(
            {static_cast<float>(coordinate(row, 0)), static_cast<float>(coordinate(row, 1)),
             static_cast<float>(coordinate(row, 2)), static_cast<float>(radius.at(row, 0)),
             static_cast<float>(value(row))});
    }
    return found;
}

}  // namespace whorl
