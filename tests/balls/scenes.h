#pragma once

#include <cmath>
#include <numbers>
#include <random>

#include "balls/engine.h"
#include "balls/scatter.h"
#include "support/devices.h"

namespace whorl::balls::test {

inline constexpr Physics in_a_torus{.is_periodic = {true, true}};

inline std::unique_ptr<Engine> engine_on(device::Device& device, const std::vector<Disc>& discs,
                                         const Physics& physics,
                                         Precision precision = Precision::float64) {
    return make_engine(device, precision, physics, discs, random_colours(discs.size(), 1));
}

inline void take_frames(Engine& engine, int frames) {
    for (int frame = 0; frame < frames; ++frame) engine.take_frame();
}

inline double mass_of(const Disc& disc) { return mass_per_cubed_radius * std::pow(disc.radius, 3); }
inline double energy_of(const Tally& tally) {
    return tally.kinetic_energy + tally.potential_energy;
}

/// As a share of the smaller radius, between walls.
inline double deepest_overlap(const std::vector<Disc>& discs) {
    double deepest = 0;
    for (const Disc& a : discs) {
        deepest = std::max(deepest, (std::max(std::abs(a.x), std::abs(a.y)) - 1) / a.radius + 1);
        for (const Disc* b = discs.data(); b != &a; ++b) {
            const double overlap = a.radius + b->radius - std::hypot(a.x - b->x, a.y - b->y);
            deepest = std::max(deepest, overlap / std::min(a.radius, b->radius));
        }
    }
    return deepest;
}

}  // namespace whorl::balls::test
