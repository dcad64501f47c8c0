#pragma once

#include <string>

#include "grains/commands/command.h"
#include "grains/commands/pour.h"

namespace whorl::grains {

// What follows the style of the fix `id`.
FixMaker parse_plain_wall(Arguments& arguments, const std::string& id);
FixMaker parse_region_wall(Arguments& arguments, const std::string& id);
FixMaker parse_mesh_wall(Arguments& arguments, const std::string& id);

/// Only a mesh has anything to modify.
Action parse_fix_modify(Arguments& arguments);

/// Gives the wall of the fix `id` a slot for its history, and what a restart file has left it.
Wall installed(Wall wall, const std::string& id, World& world);

}  // namespace whorl::grains
