#pragma once

#include <cmath>
#include <numbers>
#include <random>

#include "grains/engine/engine.h"
#include "support/devices.h"

namespace whorl::grains::test {

inline constexpr double kn = 2e4, kt = kn * 2 / 7;
inline constexpr ContactLaw hooke{
    NORMAL_HOOKE, DAMPING_FREE, TANGENTIAL_VISCOUS, kn, kt, 30, 15, 0.5, 1 / kt, {}};
inline constexpr ContactLaw hooke_history{
    NORMAL_HOOKE, DAMPING_FREE, TANGENTIAL_SPRING, kn, kt, 30, 15, 0.5, 1 / kt, {}};
inline constexpr ContactLaw hertz_history{
    NORMAL_HERTZ, DAMPING_NEVER_PULLS, TANGENTIAL_SPRING, kn, kt, 30, 15, 0.3, 1 / kt, {}};

inline Rules in_open_space(const ContactLaw& law, double dt) {
    Rules rules;
    rules.dt = dt;
    rules.pair_laws = {law};
    rules.moving = rules.spinning = GROUP_ALL;
    rules.low.fill(-HUGE_VAL);
    rules.high.fill(HUGE_VAL);
    return rules;
}

inline void make_periodic(Rules& rules, int axis, double length) {
    rules.periods.length[axis] = length;
    rules.periods.inverse[axis] = 1 / length;
    rules.low[axis] = 0;
    rules.high[axis] = length;
}

/// Gravity along -z, and a floor at z = 0.
inline void add_floor(Rules& rules, const ContactLaw& law, double gravity) {
    WallPlan plan{};
    plan.room = rules.wall_rooms[0] = {0, triples_of(law), 0};
    rules.fixes_at = [=](std::int64_t) {
        return std::vector<ForceFix>{{FIX_GRAVITY, GROUP_ALL, {0, 0, -gravity}, {}},
                                     {FIX_WALL, GROUP_ALL, {}, {2, 0, 0, HUGE_VAL, 0, law, plan}}};
    };
}

/// `side` cubed grains of mixed size on a lattice of unit spacing, which touch, move and spin.
inline Particles agitated_block(int side, double speed) {
    std::mt19937 random(side);
    const auto uniform = [&](double low, double high) {
        return std::uniform_real_distribution(low, high)(random);
    };
    Particles particles(static_cast<std::size_t>(side) * side * side);
    for (int n = 0; Particle & particle : particles) {
        const std::array site{n % side, n / side % side, n / side / side};
        particle.id = ++n;
        particle.radius = uniform(0.44, 0.52);
        particle.set_density(uniform(1, 2));
        for (int axis = 0; axis < 3; ++axis) {
            particle.position[axis] = site[axis] + uniform(0.48, 0.52);
            particle.velocity[axis] = uniform(-speed, speed);
            particle.spin[axis] = uniform(-speed, speed);
        }
    }
    return particles;
}

inline void start(Engine& engine, Particles particles, const Rules& rules) {
    engine.write(particles);
    engine.open_run(rules);
}

class OnEachDevice : public testing::TestWithParam<std::string> {
protected:
    Particles after(std::int64_t steps, const Particles& particles, const Rules& rules) {
        start(engine, particles, rules);
        EXPECT_EQ(engine.advance(steps), steps);
        return engine.read();
    }

    std::unique_ptr<device::Device> device = device::open({.name = GetParam()});
    Engine engine{*device};
};

}  // namespace whorl::grains::test
