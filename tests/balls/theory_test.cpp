// The default model against the theory of hard disks. Every device has the same bits, so one
// serves.
#include <gtest/gtest.h>

#include "balls/scenes.h"

namespace whorl::balls::test {
namespace {

class Theory : public testing::Test {
protected:
    std::unique_ptr<device::Device> device = device::open({.name = "cpu", .threads = 1});
};

struct Encounter {
    double mass_ratio, restitution;
    std::array<double, 2> normal;
    std::array<double, 4> before, after;
};

TEST_F(Theory, TwoBallsExchangeTheImpulseOfTheirRestitution) {
    for (const auto& [ratio, restitution, normal, before, after] :
         {Encounter{1, 1, {1, 0}, {1, 0, -1, 0}, {-1, 0, 1, 0}},
          Encounter{27, 1, {1, 0}, {2, 0, 0, 0}, {-13.0 / 7, 0, 1.0 / 7, 0}},
          Encounter{1.0 / 3, 1, {0.6, 0.8}, {1, 0.5, -2, 0.25}, {0.4, -0.3, -0.2, 2.65}},
          Encounter{1.0 / 3, 0.7, {0.6, 0.8}, {1, 0.5, -2, 0.25}, {0.49, -0.18, -0.47, 2.29}},
          Encounter{4, 0, {1, 0}, {1, 0, 0, 0}, {0.2, 0, 0.2, 0}}}) {
        constexpr double until = 0.01;
        const double other = 0.1 * std::cbrt(ratio);
        const auto engine =
            engine_on(*device,
                      {{0.1, -until * before[0], -until * before[1], before[0], before[1]},
                       {other, (0.1 + other) * normal[0] - until * before[2],
                        (0.1 + other) * normal[1] - until * before[3], before[2], before[3]}},
                      {.restitution = restitution});
        take_frames(*engine, 2);
        const std::vector<Disc> end = engine->read();
        const std::array found{end[0].vx, end[0].vy, end[1].vx, end[1].vy};
        for (int k = 0; k < 4; ++k) EXPECT_NEAR(found[k], after[k], 1e-14) << ratio;
    }
}

TEST_F(Theory, BallsThatOverlapAndPartAreNotTurnedBack) {
    const auto engine = engine_on(*device, {{0.1, -0.08, 0, -0.1, 0}, {0.1, 0.08, 0, 0.1, 0}}, {});
    take_frames(*engine, 3);
    EXPECT_EQ(engine->read()[0].vx, -0.1);
    EXPECT_EQ(engine->tally().collisions, 0);
}

TEST_F(Theory, ABallBouncesLowerByItsRestitutionSquaredAndComesToRest) {
    const auto engine =
        engine_on(*device, {{0.1, 0, 0.1, 0, 0}}, {.gravity = 9.81, .restitution = 0.8});
    const auto peak_after = [&](int frames) {
        take_frames(*engine, frames);
        const Disc ball = engine->read()[0];
        return ball.y + 0.9 + ball.vy * ball.vy / (2 * 9.81);
    };
    EXPECT_NEAR(peak_after(45), 0.64, 1e-12);
    EXPECT_NEAR(peak_after(45), 0.4096, 1e-12);
    EXPECT_NEAR(peak_after(30), 0.262144, 1e-12);
    EXPECT_LT(peak_after(130), 1e-4);  // At rest after 4.06 s.
}

TEST_F(Theory, AMinuteUnderGravityKeepsTheEnergy) {
    const Physics physics{.gravity = 9.81};
    const auto engine = engine_on(*device, scatter(35, {0.05, 0.15}, 5, physics, 1), physics);
    const double energy = energy_of(engine->tally());
    double deepest = 0;
    for (int frame = 0; frame < 3600; ++frame) {
        engine->take_frame();
        deepest = std::max(deepest, deepest_overlap(engine->read()));
    }
    const Tally end = engine->tally();
    EXPECT_GT(end.collisions, 10000);
    EXPECT_NEAR(energy_of(end), energy, 1e-12 * energy);
    EXPECT_LT(deepest, 0.25);
}

TEST_F(Theory, ATorusKeepsMomentumAndEnergy) {
    const auto engine = engine_on(*device, scatter(35, {0.05, 0.15}, 5, in_a_torus, 2), in_a_torus);
    const Tally begin = engine->tally();
    take_frames(*engine, 3600);
    const Tally end = engine->tally();
    EXPECT_GT(end.collisions, 10000);
    EXPECT_NEAR(end.momentum_x, begin.momentum_x, 1e-12 * std::abs(begin.momentum_x));
    EXPECT_NEAR(end.momentum_y, begin.momentum_y, 1e-12 * std::abs(begin.momentum_y));
    EXPECT_NEAR(energy_of(end), energy_of(begin), 1e-12 * energy_of(begin));
}

TEST_F(Theory, AFastBallDoesNotPassThroughASmallOne) {
    const auto engine = engine_on(*device, {{0.001, -0.9, 0, 100, 0}, {0.001, 0, 0, 0, 0}}, {});
    engine->take_frame();
    EXPECT_NEAR(engine->read()[0].x, -0.002, 1e-12);
    EXPECT_NEAR(engine->read()[1].vx, 100, 1e-12);
}

TEST_F(Theory, APileOfInelasticBallsBearsItsWeight) {
    for (const double restitution : {0.0, 0.8}) {
        const Physics physics{.gravity = 9.81, .restitution = restitution};
        const auto engine = engine_on(*device, scatter(200, {0.02, 0.06}, 2, physics, 1), physics);
        take_frames(*engine, 400);
        const Tally end = engine->tally();
        EXPECT_LT(end.kinetic_energy, 0.01 * end.potential_energy);
        EXPECT_LT(deepest_overlap(engine->read()), 0.25);
    }
}

/// 1024 equal disks on a torus, mixed from a lattice and from equal speeds.
class Gas : public Theory, public testing::WithParamInterface<double> {
protected:
    static constexpr int side = 32, count = side * side;

    Gas() {
        std::mt19937 random(1);
        for (int n = 0; n < count; n += 2) {
            const double angle = 2 * std::numbers::pi * static_cast<double>(random()) / 0x1p32;
            for (const int k : {n, n + 1}) {
                const int row = k / side;
                const double speed = std::sqrt(2) * thermal_speed * (k == n ? 1 : -1);
                discs.push_back({radius, 2.0 * (k % side) / side - 1, 2.0 * row / side - 1,
                                 speed * std::cos(angle), speed * std::sin(angle)});
            }
        }
        const auto engine = engine_on(*device, discs, in_a_torus);
        take_frames(*engine, frames_for(20));
        discs = engine->read();
    }

    [[nodiscard]] int frames_for(double collisions) const {
        return static_cast<int>(std::lround(collisions / rate / frame_seconds));
    }

    double fraction = GetParam();
    double radius = std::sqrt(4 * fraction / (count * std::numbers::pi));
    /// Henderson's.
    double at_contact = (1 - 7 * fraction / 16) / std::pow(1 - fraction, 2);
    /// A disk collides once in a frame.
    double rate = 1 / frame_seconds;
    double thermal_speed =
        rate / (2 * std::sqrt(std::numbers::pi) * count / 4 * 2 * radius * at_contact);
    std::vector<Disc> discs;
};

TEST_P(Gas, HasMaxwellsSpeedsAndHendersonsPressure) {
    const auto engine = engine_on(*device, discs, in_a_torus);
    double fourth_powers = 0;
    for (int look = 0; look < 10; ++look) {
        take_frames(*engine, frames_for(10));
        for (const Disc& disc : engine->read())
            fourth_powers += std::pow(disc.vx / thermal_speed, 4);
    }
    EXPECT_NEAR(fourth_powers / (10 * count), 3, 0.15);

    const Tally tally = engine->tally();
    const double seconds = 100 / rate;
    const double compressibility = 1 + tally.virial / (2 * seconds * tally.kinetic_energy);
    EXPECT_NEAR(compressibility / (1 + 2 * fraction * at_contact), 1, 0.02);
    EXPECT_NEAR(2 * tally.collisions / (count * seconds) / rate, 1, 0.02);
}

TEST_P(Gas, CoolsByHaffsLaw) {
    constexpr double restitution = 0.98;
    const auto engine =
        engine_on(*device, discs, {.restitution = restitution, .is_periodic = {true, true}});
    const double energy = engine->tally().kinetic_energy;
    for (const double expected : {4.0 / 9, 0.25}) {
        take_frames(*engine, frames_for(2 / (1 - restitution * restitution)));
        EXPECT_NEAR(engine->tally().kinetic_energy / energy / expected, 1, 0.08);
    }
}

INSTANTIATE_TEST_SUITE_P(, Gas, testing::Values(0.1, 0.3, 0.5));

}  // namespace
}  // namespace whorl::balls::test
