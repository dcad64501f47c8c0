// From a script's walls to their part of the rules, and the loads that they bear.
#pragma once

#include <array>

#include "grains/engine/rules.h"
#include "grains/script/session.h"

namespace whorl::grains {

/// After the laws of pairs. It makes the plan of each wall, and throws Fault if one cannot be
/// right.
void add_walls(Session& session, double largest_radius, Rules& rules);

/// Of a mesh's molecule in the present step.
Placement placement_of(Session& session, const Drive& drive);

/// The force and the torque of the grains on a wall in the present step, or zeros if no run is
/// open. The torque is about the point on the axis of its first part that turns, else about 0.
std::array<double, 6> wall_load(Session& session, const Fix& fix);

}  // namespace whorl::grains
