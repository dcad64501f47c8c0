#include <gmock/gmock.h>

#include <algorithm>

#include "balls/modules.h"
#include "balls/scenes.h"
#include "support/nvrtc.h"

namespace whorl::balls::test {
namespace {

using whorl::test::Nvrtc;

class Devices : public testing::TestWithParam<std::string> {
protected:
    static std::vector<double> outcome(device::Device& on, const std::vector<Disc>& discs,
                                       const Physics& physics, Precision precision, int frames) {
        const auto engine = engine_on(on, discs, physics, precision);
        take_frames(*engine, frames);
        const Tally tally = engine->tally();
        EXPECT_GT(tally.collisions, 0);
        std::vector values{tally.kinetic_energy, tally.momentum_x, tally.collisions, tally.virial};
        for (const Disc& disc : engine->read()) {
            values.insert(values.end(), {disc.x, disc.y, disc.vx, disc.vy});
        }
        return values;
    }

    void expect_as_one_core(const std::vector<Disc>& discs, const Physics& physics,
                            Precision precision, int frames) {
        EXPECT_EQ(outcome(*device, discs, physics, precision, frames),
                  outcome(*device::open({.name = "cpu", .threads = 1}), discs, physics, precision,
                          frames));
    }

    std::unique_ptr<device::Device> device = device::open({.name = GetParam()});
};

TEST_P(Devices, TakeTheSmallestCase) {
    const std::vector<Disc> discs{
        {0.2, 0, 0, 1, 0}, {0.3, 0.5, 0.1, -1, 0}, {0.2, 0.3, -0.8, 0, -1}};
    expect_as_one_core(discs, {}, Precision::float64, 2);
    expect_as_one_core(discs, {.model = Model::frames}, Precision::float64, 2);
}

TEST_P(Devices, HaveTheSameBitsInEachModelAndPrecision) {
    for (const Precision precision : {Precision::float64, Precision::float32}) {
        for (const Physics& physics :
             {Physics{.gravity = 3, .restitution = 0.7, .is_periodic = {true, false}},
              Physics{.model = Model::frames, .gravity = 3}}) {
            expect_as_one_core(scatter(1100, {0.01, 0.03}, 1, physics, 5), physics, precision, 4);
        }
    }
}

// It meets them all at once, and can hit only one in a substep.
TEST_P(Devices, LetNoLargeBallPloughThroughSmallOnes) {
    std::vector<Disc> discs{{0.5, 0, 0, 0.1, 0}};
    for (int n = 0; n < 100; ++n) {
        const double angle = std::numbers::pi * n / 50;
        discs.push_back({0.01, 0.512 * std::cos(angle), 0.512 * std::sin(angle), 0, 0});
    }
    const auto engine = engine_on(*device, discs, {});
    take_frames(*engine, 10);
    EXPECT_GT(engine->tally().collisions, 40);
    EXPECT_LT(deepest_overlap(engine->read()), 0.5);
}

TEST_P(Devices, PickTheSmallestWindowAndThinACrowd) {
    const std::vector<Disc> discs = scatter(600, {0.01, 0.02}, 1, {}, 1);
    const auto engine = engine_on(*device, discs, {});
    const auto in_left =
        std::ranges::count_if(discs, [](const Disc& d) { return d.x <= d.radius; });
    const Sprites all = engine->sprites({"", {-1, -1, 0}, {0, 1, 0}, 1000}, BALL_ID);
    ASSERT_EQ(all.shown.size(), in_left);
    for (const Sprite& sprite : all.shown) {
        EXPECT_EQ(sprite.y, static_cast<float>(discs.at(static_cast<std::size_t>(sprite.value)).y));
    }
    const Sprites few = engine->sprites({"", {-1, -1, 0}, {0, 1, 0}, 100}, SHOW_COLOUR);
    EXPECT_EQ(few.in_request, in_left);
    EXPECT_THAT(few.shown.size(), testing::AllOf(testing::Gt(75), testing::Le(100)));
}

INSTANTIATE_TEST_SUITE_P(, Devices, testing::ValuesIn(whorl::test::device_names()),
                         whorl::test::device_label);

TEST_F(Nvrtc, CompilesTheBalls) {
    for (const device::Module* module :
         {&kernels::balls_substep, &kernels::balls_substep_single, &kernels::balls_frames,
          &kernels::balls_frames_single, &kernels::balls_observe, &kernels::balls_observe_single}) {
        EXPECT_THAT(device::cuda::compile(*module, {}, hopper).log,
                    testing::HasSubstr("registers"));
    }
}

}  // namespace
}  // namespace whorl::balls::test
