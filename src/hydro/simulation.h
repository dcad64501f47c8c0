#pragma once

#include <memory>
#include <string_view>

#include "core/error.h"
#include "core/input.h"
#include "core/simulation.h"
#include "device/device.h"
#include "grid/decomposition.h"
#include "hydro/deck.h"

namespace whorl::hydro {

/// About how long one core would take over the whole run.
double core_seconds(const Deck& deck);

grid::Domain domain_of(const Deck& deck);

std::unique_ptr<Simulation> make_simulation(Deck deck, device::Device& device,
                                            const grid::Partition& partition);

}  // namespace whorl::hydro
