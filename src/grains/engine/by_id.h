// Commands see the particles in the order of their ids, of which each rank has a range.
#pragma once

#include <cstdint>

#include "core/ranks.h"
#include "grains/particle.h"

namespace whorl::grains {

/// Of all ranks' particles; 0 if there are none.
std::uint32_t last_id_of(const Particles& particles, Ranks& ranks);

/// Takes them in any order.
Particles sorted_by_id(Particles particles, Ranks& ranks);

}  // namespace whorl::grains
