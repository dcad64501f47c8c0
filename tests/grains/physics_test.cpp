// The engine against theory.
#include <cmath>
#include <numbers>

#include "grains/scenes.h"

namespace whorl::grains::test {
namespace {

class Physics : public OnEachDevice {};

Triple momentum_of(const Particles& particles) {
    Triple sum{};
    for (const Particle& particle : particles) {
        for (int axis = 0; axis < 3; ++axis) sum[axis] += particle.mass * particle.velocity[axis];
    }
    return sum;
}

Triple angular_momentum_of(const Particles& particles) {
    Triple sum{};
    for (const Particle& p : particles) {
        for (int a = 0; a < 3; ++a) {
            const int b = (a + 1) % 3;
            const int c = (a + 2) % 3;
            sum[a] += p.mass * (p.position[b] * p.velocity[c] - p.position[c] * p.velocity[b] +
                                0.4 * p.radius * p.radius * p.spin[a]);
        }
    }
    return sum;
}

double distance(const Triple& a, const Triple& b) {
    return std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
}

double restitution(const ContactLaw& law, double reduced_mass) {
    const double frequency = std::sqrt(law.kn / reduced_mass - law.gamma_n * law.gamma_n / 4);
    return std::exp(-law.gamma_n * std::numbers::pi / frequency / 2);
}

TEST_P(Physics, APairReboundsAsADampedSpring) {
    const Particles end = after(3000,
                                {{.id = 1, .velocity = {1, 0, 0}, .mass = 1},
                                 {.id = 2, .position = {1.001, 0, 0}, .mass = 3}},
                                in_open_space(hooke_history, 1e-5));
    EXPECT_NEAR(end[1].velocity[0] - end[0].velocity[0], restitution(hooke_history, 0.75), 3e-4);
}

TEST_P(Physics, AWallIsAsAPartnerOfInfiniteMass) {
    Rules rules = in_open_space(hooke, 1e-5);
    add_floor(rules, hooke, 0);
    const Particles end = after(
        3000, {{.id = 1, .position = {0, 0, 0.501}, .velocity = {0, 0, -1}, .mass = 1}}, rules);
    EXPECT_NEAR(end[0].velocity[2], restitution(hooke, 1), 3e-4);
}

TEST_P(Physics, HertzsContactStoresTheEnergyOfTheImpact) {
    ContactLaw elastic = hertz_history;
    elastic.gamma_n = 0;
    // Reduced, the mass is 1/2 and the radius 1/4.
    const double deepest = std::pow(0.25 / (0.4 * kn * 0.5), 0.4);
    const double duration = 2.9432 * deepest;
    const Particles middle = after(
        1000,
        {{.id = 1, .velocity = {1, 0, 0}, .mass = 1}, {.id = 2, .position = {1, 0, 0}, .mass = 1}},
        in_open_space(elastic, duration / 2000));
    EXPECT_NEAR(1 - distance(middle[0].position, middle[1].position), deepest, 1e-5 * deepest);
    EXPECT_NEAR(middle[0].velocity[0], 0.5, 1e-4);
}

TEST_P(Physics, ASlidingSphereEndsRollingAtFiveSevenths) {
    ContactLaw law = hooke_history;
    law.gamma_t = 50;
    Rules rules = in_open_space(law, 2e-4);
    add_floor(rules, law, 10);
    const Particle end = after(
        2500, {{.id = 1, .position = {0, 0, 0.5 - 10 / kn}, .velocity = {1, 0, 0}, .mass = 1}},
        rules)[0];
    EXPECT_NEAR(end.velocity[0], 5.0 / 7, 1e-9);
    EXPECT_NEAR(end.spin[1] * end.radius, 5.0 / 7, 1e-9);
}

TEST_P(Physics, CollisionsKeepMomentumAcrossPeriodicFaces) {
    Rules rules = in_open_space(hertz_history, 2e-4);
    for (int axis = 0; axis < 3; ++axis) make_periodic(rules, axis, 5);
    const Particles begin = agitated_block(5, 10);
    const Particles end = after(1000, begin, rules);
    EXPECT_GT(distance(begin[0].velocity, end[0].velocity), 1);
    EXPECT_GT(engine.rebuilds(), 3);
    EXPECT_LT(distance(momentum_of(begin), momentum_of(end)), 1e-11);
}

TEST_P(Physics, CentralForcesKeepAngularMomentum) {
    ContactLaw smooth = hooke_history;
    smooth.friction = 0;
    const Particles begin = agitated_block(5, 3);
    const Particles end = after(500, begin, in_open_space(smooth, 2e-4));
    EXPECT_GT(distance(begin[62].velocity, end[62].velocity), 0.5);
    EXPECT_LT(distance(angular_momentum_of(begin), angular_momentum_of(end)), 1e-10);
}

// The law's levers are the whole radii, whose sum exceeds the distance by the overlap.
TEST_P(Physics, FrictionKeepsAngularMomentumUpToTheOverlap) {
    ContactLaw stiff = hooke_history;
    stiff.kn = stiff.kt = 1e10;
    stiff.inverse_kt = 1e-10;
    const Particles begin{{.id = 1, .velocity = {1, 1, 0}, .spin = {3, 0, 5}, .mass = 1},
                          {.id = 2, .position = {0.8, 0, 0}, .radius = 0.3, .mass = 2}};
    const Particles end = after(400, begin, in_open_space(stiff, 1e-7));
    const double handed_over = 0.4 * 2 * 0.09 * std::sqrt(squared_norm(end[1].spin));
    EXPECT_GT(handed_over, 0.1);
    EXPECT_LT(distance(angular_momentum_of(begin), angular_momentum_of(end)), 1e-4 * handed_over);
}

INSTANTIATE_TEST_SUITE_P(, Physics, testing::ValuesIn(whorl::test::device_names()),
                         whorl::test::device_label);

}  // namespace
}  // namespace whorl::grains::test
