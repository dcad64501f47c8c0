// What a run does for computes, meters and dynamic groups. A Fault names the fix that it is of.
#pragma once

#include <cstdint>

#include "grains/script/session.h"

namespace whorl::grains {

/// It must not outlive the session's present state.
Readout readout_of(const Fix& fix, Session& session);

/// Before the rules of a run are made, so that those know who may yet be in a group.
void foresee_dynamic_groups(World& world);
/// All that a run would look up and check.
void rehearse_meters(Session& session);

/// At the start of a run, all of them; in a step, those that are due.
void choose_dynamic_groups(Session& session, bool opens_run);
/// With the engine's run open. `sets_up` is false for one that only goes on from the last.
void open_meters(Session& session, bool sets_up);
void close_meters(World& world);

/// The next step at which any is due, if that comes before `last`.
std::int64_t next_metered_step(const World& world, std::int64_t last);
/// If it is a meter that acts between the move and the forces, and is due.
void meter_midway(const Fix& fix, Session& session);
/// Whether any acts at the end of the present step.
bool has_due_meter(const World& world);
void meter_end_of_step(Session& session);

}  // namespace whorl::grains
