#pragma once

#include "grains/commands/command.h"

namespace whorl::grains {

/// Makes what a fix does, once the session and the fix's group are known.
using FixMaker = std::function<decltype(Fix::what)(Session&, Groups)>;

/// What follows `fix ID group pour`.
FixMaker parse_pour(Arguments& arguments);

/// The magnitude of the first gravity. Throws Fault unless it is constant and points down.
double gravity_for_pour(const World& world);

}  // namespace whorl::grains
