#pragma once

#include <memory>
#include <string_view>

#include "core/error.h"
#include "core/input.h"
#include "core/simulation.h"
#include "device/device.h"
#include "grid/routine.h"
#include "hydro/deck.h"

namespace whorl::hydro {

/// About how long one core would take over the whole run.
double core_seconds(const Deck& deck);

grid::Domain domain_of(const Deck& deck);
grid::Routine routine_of(const Deck& deck);
/// On another grid, without an end and without dumps.
Deck resized(Deck deck, const Patch::Corner& cells);

std::unique_ptr<Simulation> make_simulation(Deck deck, device::Device& device,
                                            const grid::Partition& partition);

}  // namespace whorl::hydro
