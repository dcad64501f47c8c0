#pragma once

#include <memory>
#include <string>

#include "core/simulation.h"
#include "run/saved_series.h"

namespace whorl::runner {

/// Saved states as a simulation, each of whose advances goes to the next file, and from the last
/// to the first. Only that of a single file ever finishes. With no frames per second it
/// goes through them once. `series` must outlive it.
std::unique_ptr<Simulation> make_replay(const SavedSeries& series, std::string first_field,
                                        int frames_per_second);

}  // namespace whorl::runner
