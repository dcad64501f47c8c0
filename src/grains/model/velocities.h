// What the `velocity` command does to the particles of a group.
#pragma once

#include <cstdint>

#include "grains/model/bed.h"

namespace whorl::grains {

struct Draw {
    enum class Streams { one_for_all, one_for_group, by_place };

    std::int64_t seed = 1;
    bool is_gaussian = false;
    Streams streams = Streams::one_for_all;
};

/// Random velocities, in inverse proportion to the root of the mass.
void draw_velocities(Bed& bed, Groups group, int dimensions, const Draw& draw);

void remove_momentum(Bed& bed, Groups group);
/// About the centre of mass, by changing velocities and not spins.
void remove_angular_momentum(Bed& bed, Groups group, const Box& box);

/// `energy` is the temperature times Boltzmann's constant.
void scale_to_temperature(Bed& bed, Groups group, int dimensions, double energy);

}  // namespace whorl::grains
