// What the commands `fix`, `unfix` and `reset_timestep` do for meters: the fixes that measure. Each
// has a plain entry in the world's fixes too, which gives it its ID, its group and its turn.
#pragma once

#include "grains/commands/pour.h"

namespace whorl::grains {

/// Each reads the words after its style, and sets `make`.
std::vector<Arguments::Branch> meter_styles(Arguments& arguments, const std::string& id,
                                            FixMaker& make);
/// If the fix is one.
void remove_meter(World& world, const std::string& id);
/// After the step has been set anew.
void reschedule_meters(World& world);

}  // namespace whorl::grains
