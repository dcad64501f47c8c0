#include "grains/model/fix.h"

#include <algorithm>
#include <cmath>

#include "grains/fault.h"

namespace whorl::grains {
namespace {

void move_wall(const Wall& wall, std::int64_t step, double dt, ForceFix& fix) {
    fix.wall = wall.shape;
    if (wall.motion == Wall::Motion::wiggle) {
        const double rate = 2 * std::numbers::pi / wall.period;
        const double phase = rate * static_cast<double>(step - wall.first_step) * dt;
        fix.value[wall.axis] = wall.amount * rate * std::sin(phase);
        if (wall.shape.shape != wall.axis) return;
        for (double* plane : {&fix.wall.low, &fix.wall.high}) {
            *plane = *plane + wall.amount - wall.amount * std::cos(phase);
        }
    } else if (wall.shape.shape == WALL_CYLINDER && wall.axis != 2) {
        fix.wall.turning = wall.amount;
    } else {
        fix.value[wall.axis] = wall.amount;
    }
}

}  // namespace

Triple Gravity::direction(int dimensions, const Evaluate& evaluate) const {
    Triple given{};
    std::ranges::transform(parameters, given.begin(), evaluate);
    if (style == Style::vector) {
        if (dimensions == 2) given[2] = 0;
        if (squared_norm(given) == 0)
            fault("fix gravity: the vector is zero, and so has no direction");
        return unit_along(given);
    }
    constexpr double degree = std::numbers::pi / 180;
    const double phi = degree * (style == Style::chute ? 0 : given[0]);
    const double theta = degree * (style == Style::chute ? 180 - given[0] : given[1]);
    if (dimensions == 2) return {std::sin(theta), std::cos(theta), 0};
    return {std::sin(theta) * std::cos(phi), std::sin(theta) * std::sin(phi), std::cos(theta)};
}

std::vector<ContactLaw> Wall::laws() const {
    if (!surface) return {shape.law};
    std::vector<ContactLaw> all;
    for (const Surface::Model& model : surface->models) all.push_back(model.law);
    return all;
}

int Wall::triples() const { return triples_of(std::ranges::max(laws(), {}, triples_of)); }

std::optional<int> Fix::wall_slot() const {
    const auto* wall = std::get_if<Wall>(&what);
    return wall ? std::optional(wall->shape.plan.number) : std::nullopt;
}

bool Fix::lists_contacts() const {
    const auto* wall = std::get_if<Wall>(&what);
    return wall != nullptr && wall->lists_contacts;
}

std::uint32_t Fix::wall_bit() const {
    const auto* wall = std::get_if<Wall>(&what);
    return wall && wall->triples() > 0 ? 1U << wall->shape.slot : 0;
}

std::optional<std::int64_t> Fix::next_batch() const {
    const auto* pour = std::get_if<Pour>(&what);
    return pour ? pour->next_step() : std::nullopt;
}

std::optional<ForceFix> Fix::at(std::int64_t step, double dt, int dimensions,
                                const Evaluate& evaluate) const {
    ForceFix fix{};
    fix.group = group;
    if (const auto* gravity = std::get_if<Gravity>(&what)) {
        fix.kind = FIX_GRAVITY;
        std::ranges::copy(
            scaled(gravity->direction(dimensions, evaluate), evaluate(gravity->magnitude)),
            fix.value);
    } else if (const auto* plain = std::get_if<PlainFix>(&what)) {
        fix.kind = plain->kind;
        std::ranges::transform(plain->values, fix.value, evaluate);
    } else if (const auto* wall = std::get_if<Wall>(&what)) {
        fix.kind = FIX_WALL;
        move_wall(*wall, step, dt, fix);
    } else {
        return std::nullopt;
    }
    return fix;
}

}  // namespace whorl::grains
