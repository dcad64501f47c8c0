// From what a script has set up to the rules of a run.
#pragma once

#include "grains/engine/rules.h"
#include "grains/script/session.h"
#include "grains/wall_setup.h"

namespace whorl::grains {

/// Throws Fault if the set-up cannot be right. The rules refer to the session's variables.
Rules rules_of(Session& session);

/// Only what the history of contacts depends on: the laws of pairs, if they have coefficients, and
/// the box.
Rules rules_of_pairs(const World& world);

/// Says so if a collision would take fewer than ten steps.
std::optional<std::string> time_step_warning(Session& session, const Rules& rules);

}  // namespace whorl::grains
