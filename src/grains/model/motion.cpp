#include "grains/model/motion.h"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace whorl::grains {

Triple Placement::undone(const Triple& point) const {
    return product(transpose(turn), difference(point, shift));
}

Placement Movement::placement(const Placement& start) const {
    const Triple unit = unit_along(axis);
    // Rodrigues's formula, as the change to an arm, so that no angle changes nothing.
    const auto change_of = [&, sine = std::sin(angle),
                            versine = 1 - std::cos(angle)](const Triple& arm) {
        const Triple across = cross(unit, arm);
        Triple change = scaled(across, sine);
        add_to(change, cross(unit, across), versine);
        return change;
    };
    Matrix columns = transpose(start.turn);
    for (Triple& column : columns) add_to(column, change_of(column));
    Placement moved{transpose(columns), start.shift};
    add_to(moved.shift, change_of(difference(start.shift, point)));
    add_to(moved.shift, shift);
    return moved;
}

Triple Movement::pivot() const {
    Triple moved = point;
    add_to(moved, shift);
    return moved;
}

Pose Movement::pose(const Placement& start) const {
    const Placement place = placement(start);
    Pose made{};
    for (int row = 0; row < 3; ++row) std::ranges::copy(place.turn[row], made.turn[row]);
    std::ranges::copy(place.shift, made.shift);
    std::ranges::copy(difference(velocity, cross(spin, pivot())), made.velocity);
    std::ranges::copy(spin, made.spin);
    return made;
}

Movement RegionMotion::at(const Evaluate& now, const Evaluate& before, double dt) const {
    Movement movement{.point = point, .axis = axis, .angle = now(angle)};
    for (int n = 0; n < 3; ++n) {
        movement.shift[n] = now(shift[n]);
        movement.velocity[n] = (movement.shift[n] - before(shift[n])) / dt;
    }
    // LAMMPS does not divide by the length of the axis here.
    movement.spin = scaled(axis, (movement.angle - before(angle)) / dt);
    return movement;
}

bool Drive::repeats(const Drive& other) const {
    const auto numbers = [](const Drive& drive) {
        return std::tie(drive.velocity, drive.amplitude, drive.wiggle_rate, drive.point, drive.axis,
                        drive.turning_rate);
    };
    const auto is_number = [](const Value& value) { return value.variable.empty(); };
    return numbers(*this) == numbers(other) && std::ranges::all_of(shifts, is_number) &&
           std::ranges::all_of(other.shifts, is_number);
}

void Drive::begin(const Evaluate& now) {
    if (!first_shift) first_shift = Triple{now(shifts[0]), now(shifts[1]), now(shifts[2])};
}

Movement Drive::at(double time, const Evaluate& now, const Evaluate& before, double dt) const {
    time -= start_time;
    Movement movement{.point = point,
                      .axis = axis,
                      .angle = turning_rate * time,
                      .shift = scaled(velocity, time),
                      .velocity = velocity,
                      .spin = scaled(unit_along(axis), turning_rate)};
    add_to(movement.shift, amplitude, std::sin(wiggle_rate * time));
    add_to(movement.velocity, amplitude, wiggle_rate * std::cos(wiggle_rate * time));
    for (int n = 0; n < 3; ++n) {
        if (first_shift) movement.shift[n] += now(shifts[n]) - (*first_shift)[n];
        movement.velocity[n] +=
            speeds[n].variable.empty() ? (now(shifts[n]) - before(shifts[n])) / dt : now(speeds[n]);
    }
    return movement;
}

}  // namespace whorl::grains
