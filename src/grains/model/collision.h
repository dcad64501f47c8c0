#pragma once

#include "grains/kernels/types.h"

namespace whorl::grains {

/// How long a head-on collision lasts, for a reduced mass and radius. Only Hertz's law needs the
/// radius and the speed. If the damping is quicker, its time instead.
double collision_time(const ContactLaw& law, double mass, double radius, double speed);

}  // namespace whorl::grains
