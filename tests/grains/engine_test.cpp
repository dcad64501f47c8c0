// The engine against all pairs, and against itself.
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "grains/all_pairs.h"
#include "grains/engine/modules.h"
#include "grains/scenes.h"
#include "grains/tuning.h"
#include "support/nvrtc.h"

namespace whorl::grains::test {
namespace {

using whorl::test::Nvrtc;

std::vector<Triple> state_of(const Particles& particles) {
    std::vector<Triple> state;
    for (const Particle& p : particles) {
        state.insert(state.end(), {p.position, p.velocity, p.spin, p.force, p.torque});
    }
    return state;
}

Rules on_a_floor(const ContactLaw& law, int side) {
    Rules rules = in_open_space(law, 2e-4);
    make_periodic(rules, 0, side);
    make_periodic(rules, 1, side);
    add_floor(rules, law, 100);
    return rules;
}

/// Small grains are pressed onto one that spins. A fast one makes the lists run out.
Particles coated_sphere(int count, double radius) {
    const double middle = radius + 1;
    Particles all{{.id = 1,
                   .position = {middle, middle, middle},
                   .spin = {0, 1, 2},
                   .radius = radius,
                   .mass = 500}};
    for (int n = 0; n < count; ++n) {
        const double height = (2 * n + 1.0) / count - 1;
        const double ring = std::sqrt(1 - height * height);
        const Triple outward{ring * std::cos(2.39996323 * n), ring * std::sin(2.39996323 * n),
                             height};
        Particle& grain = all.emplace_back(Particle{.id = n + 2U, .radius = 0.3});
        for (int axis = 0; axis < 3; ++axis) {
            grain.position[axis] = middle + (radius + 0.29) * outward[axis];
        }
    }
    all.back().velocity[0] = 900;
    return all;
}

class Steps : public OnEachDevice {
protected:
    void expect_as_all_pairs(const Particles& begin, const Rules& rules, int steps) {
        const Particles expected = step_all_pairs(begin, rules, steps);
        const Particles found = after(steps, begin, rules);
        ASSERT_EQ(found.size(), expected.size());
        for (std::size_t n = 0; n < 3 * found.size(); ++n) {
            const Particle& ours = found[n / 3];
            const Particle& theirs = expected[n / 3];
            const std::size_t axis = n % 3;
            ASSERT_NEAR(ours.position[axis] + ours.image[axis] * rules.periods.length[axis],
                        theirs.position[axis], 1e-9)
                << ours.id;
            ASSERT_NEAR(ours.velocity[axis], theirs.velocity[axis], 1e-7) << ours.id;
            ASSERT_NEAR(ours.spin[axis], theirs.spin[axis], 1e-6) << ours.id;
        }
    }

    void expect_as_one_plain_core(const Particles& begin, const Rules& rules,
                                  std::initializer_list<int> batches) {
        const auto plain = device::open({.name = "cpu:baseline", .threads = 1});
        Engine reference(*plain);
        start(reference, begin, rules);
        reference.advance(std::reduce(batches.begin(), batches.end()));

        start(engine, begin, rules);
        for (const int steps : batches) {
            engine.advance(steps);
            engine.check_forces();
        }
        EXPECT_GT(engine.rebuilds(), 0);
        EXPECT_GT(engine.touching_pairs(), 0);
        EXPECT_EQ(state_of(engine.read()), state_of(reference.read()));
        EXPECT_EQ(engine.totals(GROUP_ALL).mv2, reference.totals(GROUP_ALL).mv2);
        EXPECT_EQ(engine.totals(GROUP_ALL).virial, reference.totals(GROUP_ALL).virial);
    }
};

TEST_P(Steps, TakeTheSmallestCase) {
    expect_as_one_plain_core(agitated_block(3, 200), on_a_floor(hooke_history, 3), {8});
}

TEST_P(Steps, RollTheSmallestCase) {
    ContactLaw rolling = hertz_history;
    rolling.tangential = TANGENTIAL_MINDLIN;
    rolling.gamma_t = 1;
    rolling.granular.dashpot = DASHPOT_VISCOELASTIC;
    rolling.granular.rolls = 1;
    rolling.granular.roll = {kt, 1, 0.1};
    expect_as_one_plain_core(agitated_block(3, 200), on_a_floor(rolling, 3), {8});
}

TEST_P(Steps, TakeTheSmallestCrowd) {
    expect_as_one_plain_core(coated_sphere(UNCROWDED_PARTNERS + 5, 2), on_a_floor(hooke_history, 9),
                             {2});
}

TEST_P(Steps, HaveTheSameBitsOnEveryDeviceAndInAnyBatches) {
    expect_as_one_plain_core(agitated_block(9, 10), on_a_floor(hertz_history, 9), {1, 2, 97, 200});
}

TEST_P(Steps, HaveTheSameBitsInACrowd) {
    expect_as_one_plain_core(coated_sphere(400, 4), on_a_floor(hertz_history, 10), {30});
}

TEST_P(Steps, RollACrowdedGrainOverAWallAndAPeriodicFace) {
    Particles coated = coated_sphere(400, 4);
    std::erase_if(coated, [](const Particle& grain) { return grain.position[2] < 2; });
    for (Particle& grain : coated) {
        grain.position[0] = std::fmod(grain.position[0] + 4.99, 10);
        grain.position[2] -= 1.01;
        grain.velocity[0] += 5;
    }
    expect_as_one_plain_core(coated, on_a_floor(hooke_history, 10), {30});
    EXPECT_EQ(engine.read().front().image, (std::array{1, 0, 0}));
}

TEST_P(Steps, RebuildNoMoreOftenForAStrayFarFromTheFlow) {
    Particles layers = agitated_block(12, 0.01);
    for (Particle& grain : layers) {
        grain.radius = 0.3;
        grain.velocity[0] += grain.position[2] / 6;
    }
    layers.push_back({.id = 2000, .position = {0, 0, 1e4}});
    after(200, layers, in_open_space(hooke, 1e-3));
    EXPECT_LT(engine.rebuilds(), 15);
}

TEST_P(Steps, KeepTheListsOfAHeapOfFinesShort) {
    Particles all = agitated_block(11, 30);
    for (Particle fine : agitated_block(10, 0)) {
        fine.id += 2000;
        fine.radius *= 0.02;
        for (double& x : fine.position) x = 0.02 * x - 5;
        all.push_back(fine);
    }
    start(engine, all, in_open_space(hooke, 1e-4));
    EXPECT_LT(engine.listed_pairs(), 10 * all.size());
}

TEST_P(Steps, LoseAGrainThatLeapsAWholePeriod) {
    Rules rules = in_open_space(hooke, 1);
    make_periodic(rules, 0, 8);
    start(engine, {{.id = 3, .position = {4, 0, 0}, .velocity = {-13, 0, 0}}}, rules);
    EXPECT_EQ(engine.advance(5), 1);
    EXPECT_EQ(engine.loss().value_or(Mishap{}).id, 3);
}

TEST_P(Steps, HaveTheSameBitsInAnotherShape) {
    engine.configure(
        {.threads = 64, .min_blocks = 8, .tests_at_once = 1, .tile = 256, .stream_from = 1});
    expect_as_one_plain_core(agitated_block(11, 10), on_a_floor(hooke_history, 11), {150});
}

TEST_P(Steps, FollowAllPairsUnderEachLaw) {
    for (const ContactLaw& law : {hooke, hooke_history, hertz_history}) {
        Rules rules = in_open_space(law, 2e-4);
        make_periodic(rules, 0, 5);
        make_periodic(rules, 2, 5);
        Particles none;
        engine.write(none);
        expect_as_all_pairs(agitated_block(5, 10), rules, 400);
        EXPECT_GT(engine.rebuilds(), 2);
    }
}

TEST_P(Steps, MissNoContactInAShearFlow) {
    Particles layers = agitated_block(5, 0.01);
    for (Particle& particle : layers) {
        particle.radius = 0.4;
        particle.position[2] *= 0.79;
        particle.position[0] = std::fmod(particle.position[0] + 0.6 * particle.position[2], 5);
        particle.velocity[0] += 500 + 20 * particle.position[2];
    }
    Rules rules = in_open_space(hooke_history, 2e-4);
    make_periodic(rules, 0, 5);
    expect_as_all_pairs(layers, rules, 400);
}

// The sample that the lists are planned from is unlikely to hold it.
TEST_P(Steps, MissNoContactOfOneFastGrain) {
    Particles bed = agitated_block(8, 0);
    for (Particle& particle : bed) particle.radius = 0.3;
    bed.push_back({.id = 1000, .position = {3.3, 3.4, 10}, .velocity = {0, 0, -300}, .mass = 50});
    expect_as_all_pairs(bed, in_open_space(hertz_history, 2e-4), 120);
}

TEST_P(Steps, KeepThousandsOfContactsOfOneGrain) {
    expect_as_all_pairs(coated_sphere(1700, 10), in_open_space(hooke_history, 2e-4), 4);
    EXPECT_GE(engine.touching_pairs(), 1699);
}

TEST_P(Steps, HaltWhereAGrainLeavesTheBox) {
    Rules rules = in_open_space(hooke, 0.125);
    rules.high[1] = 2.01;
    start(engine, {{.id = 4}, {.id = 7, .position = {3, 0, 0}, .velocity = {0, 1, 0}}}, rules);
    EXPECT_EQ(engine.advance(100), 17);
    const Mishap loss = engine.loss().value_or(Mishap{});
    EXPECT_EQ(loss.step, 17);
    EXPECT_EQ(loss.id, 7);
    EXPECT_EQ(engine.read().size(), 1);
}

TEST_P(Steps, HaltWhereAStateIsNotFinite) {
    start(engine, {{.id = 1, .position = {5, 0, 0}}, {.id = 2}, {.id = 3}},
          in_open_space(hooke, 1e-4));
    EXPECT_LE(engine.advance(100), 1);
    EXPECT_EQ(engine.breakdown().value_or(Mishap{}).id, 2);
}

TEST_P(Steps, SumTermsOfVeryDifferentSizeExactly) {
    Particles particles(4097);
    for (std::uint32_t n = 0; Particle & particle : particles) {
        particle = {.id = ++n, .position = {2.0 * n, 0, 0}, .mass = n == 100 ? 0x1p60 : 1};
    }
    engine.write(particles);
    EXPECT_EQ(engine.totals(GROUP_ALL).mass, 0x1p60 + 4096);
}

TEST_P(Steps, GiveTheTunerTheSameDigestInEachShape) {
    const auto step = tunable({}, *device).value_or(tune::Tunable{});
    const auto bench = step.make_bench(step.size);
    const auto digest_of = [&](const Configuration& configuration) {
        bench->reset();
        bench->compile(configuration).launch();
        return bench->digest();
    };
    const std::uint64_t usual = digest_of(step.space.standard());
    EXPECT_EQ(digest_of(step.space.all().front()), usual);
    bench->reset();
    EXPECT_NE(bench->digest(), usual);
}

INSTANTIATE_TEST_SUITE_P(, Steps, testing::ValuesIn(whorl::test::device_names()),
                         whorl::test::device_label);

TEST_F(Nvrtc, CompilesTheGrains) {
    using testing::HasSubstr;
    device::Properties h200;
    h200.largest_group = 1024;
    const std::string step =
        device::cuda::compile(kernels::grains_step, StepShape{}.on(h200).build_options(), hopper)
            .log;
    EXPECT_THAT(step, HasSubstr("advance_grains"));
    // The arguments, copied to the stack, would take a kilobyte.
    EXPECT_THAT(step, testing::Not(testing::ContainsRegex("[0-9]{3} bytes stack frame")));
    EXPECT_THAT(device::cuda::compile(kernels::grains_rich_step, {}, hopper).log,
                HasSubstr("advance_grains"));
    EXPECT_THAT(device::cuda::compile(kernels::grains_touches, {}, hopper).log,
                HasSubstr("list_wall_touches"));
    EXPECT_THAT(device::cuda::compile(kernels::grains_editing, {}, hopper).log,
                HasSubstr("set_groups"));
    EXPECT_THAT(device::cuda::compile(kernels::grains_carry, {}, hopper).log,
                HasSubstr("restore_springs"));
    EXPECT_THAT(device::cuda::compile(kernels::grains_ghosts, {}, hopper).log,
                HasSubstr("unpack_ghosts"));
    EXPECT_THAT(device::cuda::compile(kernels::grains_sprites, {}, hopper).log,
                HasSubstr("pick_sprites"));
    EXPECT_THAT(device::cuda::compile(kernels::grains_totals, {}, hopper).log,
                HasSubstr("total_parts"));
}

}  // namespace
}  // namespace whorl::grains::test
