#pragma once

#include "core/json.h"
#include "hydro/deck.h"

namespace whorl::hydro {

/// All of a deck that changes the state or the reports, but for its end.
Json identity_of(const Deck& deck);

}  // namespace whorl::hydro
