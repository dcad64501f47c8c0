#include "grains/measure/outlets.h"

#include <algorithm>
#include <utility>

#include "grains/script/session.h"

namespace whorl::grains {
namespace {

struct Weighed {
    std::uint32_t id;
    double mass;
};

/// Those of all ranks, in the order of their ids.
std::vector<Weighed> weighed(const Particles& particles, Ranks& ranks) {
    std::vector<Weighed> own;
    for (const Particle& particle : particles) own.push_back({particle.id, particle.mass});
    return ranks.pool(std::move(own));
}

}  // namespace

void RegionCounter::rehearse(Session& session) const { static_cast<void>(session.region(region)); }

Readout RegionCounter::readout() const {
    Readout readout;
    offer_vector(readout, 2, false, [this] { return std::array{count, mass}; });
    readout.scalar = readout.entry(0, 0);
    return readout;
}

void Evaporator::sample(Session& session, Groups group, const Schedule::Turn& /*turn*/) {
    Bed& bed = session.world.bed;
    Particles own = bed.midway(session.region(region), group);
    std::vector<Weighed> left = weighed(own, bed.ranks());
    std::vector<std::uint32_t> gone;
    while (!left.empty() && std::ssize(gone) < most) {
        Weighed& chosen =
            left[static_cast<std::size_t>(static_cast<double>(left.size()) * random.uniform())];
        gone.push_back(chosen.id);
        count += 1;
        mass += chosen.mass;
        chosen = left.back();
        left.pop_back();
    }
    std::ranges::sort(gone);
    std::erase_if(own, [&](const Particle& p) { return !std::ranges::binary_search(gone, p.id); });
    for (Particle& particle : own) particle.groups = 0;
    bed.regroup_in_run(std::move(own));
}

void FlowCounter::look_anew(Session& session, Groups group) {
    const RegionCounter before = *this;
    sample(session, group, {});
    count = before.count;
    mass = before.mass;
}

void FlowCounter::sample(Session& session, Groups group, const Schedule::Turn& /*turn*/) {
    Bed& bed = session.world.bed;
    const std::vector<std::uint32_t> before = std::exchange(inside, {});
    for (const Weighed& one : weighed(bed.midway(session.region(region), group), bed.ranks())) {
        inside.push_back(one.id);
        if (std::ranges::binary_search(before, one.id)) continue;
        count += 1;
        mass += one.mass;
    }
}

}  // namespace whorl::grains
