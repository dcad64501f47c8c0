#pragma once

#include <functional>
#include <span>
#include <vector>

#include "core/ranks.h"
#include "grains/particle.h"

namespace whorl::grains {

/// A number of a particle, by the name that a dump gives it.
struct Column {
    std::function<double(const Particle&)> of;
    bool is_whole = false;
    bool is_formula = false;  ///< then only `evaluate` may call it
    bool is_for_own = false;  ///< it knows only this rank's particles
};

/// A number for each of this rank's contacts within a group.
struct PairColumn {
    Groups group = GROUP_ALL;
    bool is_whole = false;
    std::vector<double> values{};
};

/// Row by row, for this rank's `particles`. A formula may draw random numbers or ask for any other
/// particle, so every rank works out those of all ranks, a few particles at a time.
std::vector<double> evaluate(std::span<const Column> columns,
                             std::span<const Particle* const> particles, Ranks& ranks);

/// Those that are in one of the groups.
std::vector<const Particle*> members_of(const Particles& particles, Groups groups);

}  // namespace whorl::grains
