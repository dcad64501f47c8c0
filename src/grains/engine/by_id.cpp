#include "grains/engine/by_id.h"

#include <algorithm>
#include <utility>

namespace whorl::grains {

std::uint32_t last_id_of(const Particles& particles, Ranks& ranks) {
    return ranks.greatest(particles.empty() ? 0 : particles.back().id);
}

Particles sorted_by_id(Particles particles, Ranks& ranks) {
    if (!ranks.is_alone()) {
        std::int64_t low = largest_id;
        std::int64_t high = 0;
        for (const Particle& particle : particles) {
            low = std::min<std::int64_t>(low, particle.id);
            high = std::max<std::int64_t>(high, particle.id);
        }
        low = -ranks.greatest(-low);
        high = ranks.greatest(high);
        particles = ranks.deal(std::move(particles), [&](const Particle& particle) {
            return (particle.id - low) * ranks.count() / (high + 1 - low);
        });
    }
    if (!std::ranges::is_sorted(particles, {}, &Particle::id))
        std::ranges::sort(particles, {}, &Particle::id);
    return particles;
}

}  // namespace whorl::grains
