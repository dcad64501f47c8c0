#include "grains/setup.h"

#include <algorithm>
#include <cmath>

#include "grains/commands/pour.h"
#include "grains/fault.h"
#include "grains/model/collision.h"

namespace whorl::grains {
namespace {

constexpr double fewest_steps_in_collision = 10;

/// With the extremes of what is yet to be poured.
Census census_of(World& world) {
    Census census = world.bed.census();
    for (const Fix& fix : world.fixes) {
        const auto* pour = std::get_if<Pour>(&fix.what);
        if (!pour || pour->remaining() == 0) continue;
        const PourPlan& plan = pour->plan();
        Particle particle{.groups = plan.groups,
                          .velocity = {plan.vx.high, plan.vy.high, plan.vertical_speed}};
        for (const double radius : {plan.radius.low, plan.radius.high, plan.radius.high}) {
            particle.radius = radius;
            particle.set_density(plan.density.low);
            census.add(particle);
        }
    }
    return census;
}

/// The fix that moves a particle in these groups, if any does.
const Fix* mover_of(Groups groups, const World& world) {
    const Fix* mover = nullptr;
    for (const Fix& fix : world.fixes) {
        if (!std::holds_alternative<Integrator>(fix.what) || (groups & fix.group) == 0) continue;
        if (mover) {
            fault("the fixes {0} and {1} would both move some particles; 'unfix {0}' removes one",
                  mover->id, fix.id);
        }
        mover = &fix;
    }
    return mover;
}

void add_integrators(const World& world, const Census& census, Rules& rules) {
    // This much a rehearsal can check without particles.
    for (const auto& [name, group] : world.groups) mover_of(group | GROUP_ALL, world);

    for (const auto& [groups, like] : census.classes) {
        const Fix* fix = mover_of(groups, world);
        if (!fix) continue;
        const auto& integrator = std::get<Integrator>(fix->what);
        if (integrator.spins && like.least_radius == 0) {
            fault("the fix {} would spin a particle of diameter 0; fix nve moves points", fix->id);
        }
        rules.moving |= fix->group;
        if (integrator.spins) rules.spinning |= fix->group;
        if (integrator.is_disc) rules.discs |= fix->group;
    }
}

void check_pours(const World& world) {
    for (const Fix& fix : world.fixes) {
        const auto* pour = std::get_if<Pour>(&fix.what);
        if (pour && pour->remaining() > 0 && gravity_for_pour(world) != pour->gravity()) {
            fault("gravity has changed since the fix {} began to pour; make that fix anew", fix.id);
        }
    }
}

void check_periods(const Periods& periods, const Census& census) {
    for (int axis = 0; axis < 3; ++axis) {
        const double needed = 2 * census.sizes.longest_contact();
        if (periods.length[axis] == 0 || periods.length[axis] >= needed) continue;
        fault(
            "the box is periodic along {} and {} long, so two particles could touch on both sides; "
            "it must be at least {}",
            "xyz"[axis], periods.length[axis], needed);
    }
}

void add_fixes(Session& session, Rules& rules) {
    const World& world = session.world;
    const auto fixes_at = [&world](std::int64_t step, const Evaluate& evaluate) {
        std::vector<ForceFix> acting;
        for (const Fix& fix : world.fixes) {
            if (const auto one = fix.at(step, world.dt, world.box.dimensions, evaluate))
                acting.push_back(*one);
        }
        return acting;
    };
    fixes_at(world.step, [&](const Value& value) {
        rules.fixes_vary |= !value.variable.empty();
        return session.values_at(world.step)(value);
    });
    const auto naming_the_step = [](auto at) {
        return [at](std::int64_t step) {
            try {
                return at(step);
            } catch (const BadValue& cause) {
                fault<BadValue>("step {}: {}", step, cause.what());
            }
        };
    };
    rules.fixes_at = naming_the_step([fixes_at, &session](std::int64_t step) {
        return fixes_at(step, session.values_at(step));
    });
    rules.poses_at = naming_the_step(rules.poses_at);
    for (const Fix& fix : world.fixes) {
        if (fix.style == "freeze") rules.frozen = fix.group;
    }
}

/// The fastest particle's, with a fall through the whole box.
double likely_speed(Session& session, const Rules& rules, const Census& census) {
    const Box& box = session.box();
    double squared = census.top_speed * census.top_speed;
    for (const ForceFix& fix : rules.fixes_at(rules.first_step)) {
        for (int axis = 0; fix.kind == FIX_GRAVITY && axis < box.dimensions; ++axis) {
            if (!box.is_periodic(axis)) squared += 2 * std::abs(fix.value[axis]) * box.length(axis);
        }
    }
    return std::sqrt(squared);
}

}  // namespace

Rules rules_of_pairs(const World& world) {
    const Extent limits = world.box.limits(world.skin / 2);
    Rules rules;
    rules.first_step = world.step;
    rules.dt = world.dt;
    rules.exclusions = world.exclusions;
    rules.keeps_pairs = world.keeps_pairs;
    rules.periods = world.box.periods();
    rules.low = limits.low;
    rules.high = limits.high;
    rules.halts_on_loss = world.thermo.on_loss == Thermo::OnLoss::error;
    if (world.pairs.has_coefficients) world.pairs.add_laws(world.types, rules);
    return rules;
}

Rules rules_of(Session& session) {
    World& world = session.world;
    if (world.pairs.are_set() && !world.pairs.has_coefficients)
        fault("'pair_coeff * *' must follow pair_style");
    check_pours(world);
    const Census census = census_of(world);
    Rules rules = rules_of_pairs(world);
    if (!rules.pair_laws.empty()) check_periods(rules.periods, census);
    add_integrators(world, census, rules);
    add_walls(session, census.sizes.largest_radius(), rules);
    add_fixes(session, rules);
    world.legacies.clear();
    return rules;
}

std::optional<std::string> time_step_warning(Session& session, const Rules& rules) {
    World& world = session.world;
    const Census census = census_of(world);
    const double speed = likely_speed(session, rules, census);
    double shortest = HUGE_VAL;
    for (const auto& [groups, like] : census.classes) {
        if ((groups & rules.moving) == 0) continue;
        for (const ContactLaw& law : rules.pair_laws) {
            shortest = std::min(
                shortest, collision_time(law, like.least_mass / 2, like.least_radius / 2, speed));
        }
        for (const Fix& fix : world.fixes) {
            const auto* wall = std::get_if<Wall>(&fix.what);
            if (!wall || (groups & fix.group) == 0) continue;
            for (const ContactLaw& law : wall->laws())
                shortest = std::min(shortest,
                                    collision_time(law, like.least_mass, like.least_radius, speed));
        }
    }
    if (shortest >= fewest_steps_in_collision * world.dt) return std::nullopt;
    return fmt::format(
        "the time step {:g} is too long: the stiffest contact lasts {:.2g} steps, and "
        "needs at least {}; take {:.2g} or less",
        world.dt, std::floor(10 * shortest / world.dt) / 10, fewest_steps_in_collision,
        shortest / (2 * fewest_steps_in_collision));
}

}  // namespace whorl::grains
