#include "grains/output/column.h"

#include <algorithm>

namespace whorl::grains {

std::vector<double> evaluate(std::span<const Column> columns,
                             std::span<const Particle* const> particles, Ranks& ranks) {
    std::vector<double> values;
    values.reserve(columns.size() * particles.size());
    const auto add_row = [&](const Particle& particle, bool is_own) {
        for (const Column& column : columns) {
            const double value = column.of(particle);
            if (is_own) values.push_back(value);
        }
    };
    if (ranks.is_alone() || std::ranges::none_of(columns, &Column::is_formula)) {
        for (const Particle* particle : particles) add_row(*particle, true);
        return values;
    }
    constexpr std::size_t at_a_time = 1 << 14;
    for (int owner = 0; owner < ranks.count(); ++owner) {
        const bool is_own = owner == ranks.rank();
        const std::size_t count = ranks.broadcast(particles.size(), owner);
        for (std::size_t first = 0; first < count; first += at_a_time) {
            Particles some;
            for (std::size_t n = first; is_own && n < std::min(first + at_a_time, count); ++n)
                some.push_back(*particles[n]);
            for (const Particle& particle : ranks.broadcast(std::move(some), owner))
                add_row(particle, is_own);
        }
    }
    return values;
}

std::vector<const Particle*> members_of(const Particles& particles, Groups groups) {
    std::vector<const Particle*> members;
    for (const Particle& particle : particles) {
        if (particle.is_in(groups)) members.push_back(&particle);
    }
    return members;
}

}  // namespace whorl::grains
