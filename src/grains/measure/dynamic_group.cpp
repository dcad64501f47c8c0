#include "grains/measure/dynamic_group.h"

#include <algorithm>
#include <utility>

#include "grains/script/quantities.h"

namespace whorl::grains {
namespace {

/// As a variable sees them: in the middle of the step, but with its forces.
Particles midway_with_forces(Bed& bed) {
    Particles all = bed.midway(GROUP_ALL);
    const Particles& finished = bed.view();
    for (std::size_t n = 0; n < all.size(); ++n) {
        all[n].force = finished[n].force;
        all[n].torque = finished[n].torque;
    }
    return all;
}

/// Those that join or leave.
Particles changes_by_variable(const DynamicGroup& dynamic, Session& session) {
    Bed& bed = session.world.bed;
    const Particles all = midway_with_forces(bed);
    const std::vector<const Particle*> members = members_of(all, dynamic.parent);
    Quantities quantities(session);
    const std::vector<double> values =
        evaluate(std::array{quantities.column("v_" + *dynamic.variable)}, members, bed.ranks());
    const auto region =
        dynamic.region ? std::optional(session.region(*dynamic.region)) : std::nullopt;
    Particles changed;
    auto value = values.begin();
    for (const Particle& particle : all) {
        const bool belongs = particle.is_in(dynamic.parent) && *value++ != 0 &&
                             (!region || region->contains(particle.position));
        if (belongs != particle.is_in(dynamic.group)) changed.push_back(particle);
    }
    return changed;
}

/// Likewise, from its members and the region's alone.
Particles changes_by_place(const DynamicGroup& dynamic, Session& session) {
    Bed& bed = session.world.bed;
    const auto region =
        dynamic.region ? std::optional(session.region(*dynamic.region)) : std::nullopt;
    Particles changed = region ? bed.midway(*region, dynamic.parent) : bed.midway(dynamic.parent);
    std::erase_if(changed, [&](const Particle& p) { return p.is_in(dynamic.group); });
    for (const Particle& member : bed.midway(dynamic.group)) {
        if (!member.is_in(dynamic.parent) || (region && !region->contains(member.position)))
            changed.push_back(member);
    }
    return changed;
}

}  // namespace

void DynamicGroup::rehearse(Session& session) const {
    if (region) static_cast<void>(session.region(*region));
    if (variable) Quantities(session).column("v_" + *variable);
}

void DynamicGroup::choose(Session& session) const {
    Particles changed = (variable ? changes_by_variable : changes_by_place)(*this, session);
    for (Particle& particle : changed) particle.groups ^= group;
    session.world.bed.regroup_in_run(std::move(changed));
}

}  // namespace whorl::grains
