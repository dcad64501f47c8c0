// Commands see the particles in the order of their ids, of which each rank has a range.
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "core/ranks.h"
#include "grains/particle.h"

namespace whorl::grains {

/// Of all ranks' particles; 0 if there are none.
std::uint32_t last_id_of(const Particles& particles, Ranks& ranks);

/// Takes them in any order.
Particles sorted_by_id(Particles particles, Ranks& ranks);

/// Sends each of the `things` to the rank whose range of the `particles` has its id.
template <class T>
std::vector<T> dealt_like(const Particles& particles, std::vector<T> things, unsigned T::*id,
                          Ranks& ranks) {
    std::vector<std::uint32_t> last_ids =
        ranks.pool(std::vector{particles.empty() ? 0 : particles.back().id});
    for (std::size_t n = 1; n < last_ids.size(); ++n)
        last_ids[n] = std::max(last_ids[n], last_ids[n - 1]);
    return ranks.deal(std::move(things), [&](const T& thing) {
        return std::lower_bound(last_ids.begin(), last_ids.end() - 1, thing.*id) - last_ids.begin();
    });
}

}  // namespace whorl::grains
