#include "grains/model/box.h"

#include <algorithm>
#include <cmath>

#include "grains/fault.h"

namespace whorl::grains {
namespace {

/// Of the initial length: the gap between a face and the centre that it follows.
constexpr double following_gap = 1e-4;
constexpr double most_crossings = 32767;

}  // namespace

bool Extent::holds(const Triple& point) const {
    return std::ranges::all_of(std::array{0, 1, 2}, [&](int axis) {
        return point[axis] >= low[axis] && point[axis] < high[axis];
    });
}

void Box::set_bounds(const Extent& bounds) {
    initial_ = bounds;
    low = bounds.low;
    high = bounds.high;
    for (int axis = 0; axis < 3; ++axis) {
        if (!(length(axis) > 0 && length(axis) < 1e19)) {
            fault("the box goes from {} to {} along {}; its length must be above 0 and finite",
                  low[axis], high[axis], "xyz"[axis]);
        }
        const double gap = following_gap * length(axis);
        if (faces[axis][0] == Face::shrinking) low[axis] -= gap;
        if (faces[axis][1] == Face::shrinking) high[axis] += gap;
    }
}

void Box::follow(const Extent& centres) {
    if (centres.is_empty()) return;
    for (int axis = 0; axis < 3; ++axis) {
        const double gap = following_gap * (initial_.high[axis] - initial_.low[axis]);
        const double lowest = centres.low[axis] - gap;
        const double highest = centres.high[axis] + gap;
        if (faces[axis][0] == Face::shrinking) low[axis] = lowest;
        if (faces[axis][0] == Face::growing) low[axis] = std::min(lowest, initial_.low[axis]);
        if (faces[axis][1] == Face::shrinking) high[axis] = highest;
        if (faces[axis][1] == Face::growing) high[axis] = std::max(highest, initial_.high[axis]);
    }
}

bool Box::follows_particles() const {
    return face_letters().find_first_of("sm") != std::string::npos;
}

double Box::volume() const { return length(0) * length(1) * (dimensions == 3 ? length(2) : 1); }

std::string Box::face_letters() const {
    std::string letters;
    for (const auto& [below, above] : faces) {
        letters += {' ', static_cast<char>(below), static_cast<char>(above)};
    }
    return letters.substr(1);
}

Periods Box::periods() const {
    Periods periods{};
    for (int axis = 0; axis < dimensions; ++axis) {
        if (!is_periodic(axis)) continue;
        periods.length[axis] = length(axis);
        periods.inverse[axis] = 1 / length(axis);
    }
    return periods;
}

Extent Box::limits(double margin) const {
    Extent limits{{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}, {HUGE_VAL, HUGE_VAL, HUGE_VAL}};
    for (int axis = 0; axis < dimensions; ++axis) {
        const bool wraps = is_periodic(axis);
        const double beyond = wraps ? 0 : margin;
        if (wraps || faces[axis][0] == Face::fixed) limits.low[axis] = low[axis] - beyond;
        if (wraps || faces[axis][1] == Face::fixed) limits.high[axis] = high[axis] + beyond;
    }
    return limits;
}

void Box::wrap(Particle& particle) const {
    for (int axis = 0; axis < 3; ++axis) {
        double& x = particle.position[axis];
        if (!is_periodic(axis) || (x >= low[axis] && x < high[axis])) continue;
        const double crossings = std::floor((x - low[axis]) / length(axis));
        if (!(std::abs(crossings + particle.image[axis]) <= most_crossings)) {
            fault("particle {} is at {} = {}, more than {} periods from the box", particle.id,
                  "xyz"[axis], x, most_crossings);
        }
        x = std::clamp(x - crossings * length(axis), low[axis],
                       std::nextafter(high[axis], low[axis]));
        particle.image[axis] += static_cast<int>(crossings);
    }
}

void Box::admit(Particle& particle) const {
    wrap(particle);
    const Extent allowed = limits(0);
    for (int axis = 0; axis < 3; ++axis) {
        if (!is_periodic(axis)) particle.image[axis] = 0;
        const double x = particle.position[axis];
        if (x >= allowed.low[axis] && x <= allowed.high[axis]) continue;
        fault("particle {} is at {} = {}, outside the box, which goes from {} to {}", particle.id,
              "xyz"[axis], x, low[axis], high[axis]);
    }
}

Triple Box::unwrapped(const Particle& particle) const {
    Triple position = particle.position;
    for (int axis = 0; axis < 3; ++axis) position[axis] += particle.image[axis] * length(axis);
    return position;
}

}  // namespace whorl::grains
