// Every device and every shape gives the bits of the plainest CPU, and a batch stops itself.
#include <gmock/gmock.h>

#include <algorithm>
#include <numeric>

#include "mhd/flows.h"
#include "mhd/model.h"
#include "mhd/modules.h"
#include "support/devices.h"
#include "support/nvrtc.h"

namespace whorl::mhd::test {
namespace {

using stencil::Shape;
using stencil::Strategy;
using whorl::test::Nvrtc;

/// A GPU compiles anew for other switches, so most tests share these.
Problem with_everything(std::array<int, 3> points, Precision precision = Precision::float64) {
    Problem problem = box_of(points, {.entropy = true, .shock = true});
    problem.precision = precision;
    problem.forcing = {.strength = 0.1, .half_width = 0.5, .start_time = -1};
    return problem;
}

void expect_same_bits(const Outcome& actual, const Outcome& expected) {
    for (std::size_t v = 0; v < variable_count; ++v)
        EXPECT_EQ(distance(actual.fields.at(v), expected.fields.at(v)), 0) << "field " << v;
    EXPECT_EQ(actual.moment.step, expected.moment.step);
    EXPECT_EQ(actual.moment.time, expected.moment.time);
    EXPECT_EQ(actual.moment.next_dt, expected.moment.next_dt);
}

class Mhd : public testing::TestWithParam<std::string> {
protected:
    void expect_plain_bits(const Problem& problem, const Shape& shape = {}, int steps = 2) {
        SCOPED_TRACE(testing::PrintToString(problem.points));
        static const auto plain = device::open({.name = "cpu:baseline", .threads = 1});
        const Fields start = rough(problem);
        const Outcome expected = evolve(*plain, problem, start, steps);
        ASSERT_EQ(expected.moment.step, steps);
        expect_same_bits(evolve(*on, problem, start, steps, shape), expected);
    }

    std::unique_ptr<device::Device> on = device::open({.name = GetParam()});
};

// Small enough for a simulator that checks every access.
TEST_P(Mhd, AgreesOnTheSmallestGrid) {
    Problem problem = with_everything({6, 6, 6});
    give_walls(problem, 1, every_wall);
    for (const Strategy strategy : {Strategy::cached, Strategy::staged, Strategy::shared}) {
        SCOPED_TRACE(static_cast<int>(strategy));
        expect_plain_bits(problem, {.width = 4, .height = 2, .strategy = strategy}, 1);
    }
}

TEST_P(Mhd, AgreesOneOffATileInBothPrecisions) {
    for (const Precision precision : {Precision::float64, Precision::float32}) {
        for (const auto& points : {std::array{31, 9, 6}, {33, 7, 8}, {24, 6, 35}})
            expect_plain_bits(with_everything(points, precision));
    }
}

TEST_P(Mhd, AgreesWithWallsAllRound) {
    Problem problem = with_everything({13, 10, 7});
    for (int axis = 0; axis < 3; ++axis) give_walls(problem, axis, every_wall);
    problem.timestep.additive = false;
    problem.timestep.from_current_state = true;
    expect_plain_bits(problem);
}

TEST_P(Mhd, AgreesOnLongRowsOfFewFields) {
    expect_plain_bits(box_of({137, 6, 7}, {.magnetic = false, .upwind = false}));
}

TEST_P(Mhd, AgreesWhateverTheShape) {
    for (const Shape& shape :
         {Shape{.width = 16, .height = 3, .depth = 1, .kept = 6, .strategy = Strategy::shared},
          Shape{.width = 8, .height = 5, .kept = 5, .strategy = Strategy::staged},
          Shape{.width = 8,
          .height = 2,
          .depth = 2,
          .layers = 3,
          .kept = 4,
          .strategy = Strategy::cached}}) {
        const Problem problem = box_of({37, 8, 10}, {.entropy = true, .magnetic = false});
        const stencil::Load load = load_of(problem);
        if (on->properties().backend == device::Backend::cpu ||
            fits(on->properties(), load, shape_for(on->properties(), load, shape))) {
            expect_plain_bits(problem, shape);
        }
    }
}

TEST_P(Mhd, AgreesWhateverTheThreads) {
    if (on->properties().backend != device::Backend::cpu) GTEST_SKIP() << "not a CPU";
    for (const int threads : {3, 16}) {
        on = device::open({.name = GetParam(), .threads = threads});
        expect_plain_bits(with_everything({9, 26, 13}));
    }
}

TEST_P(Mhd, PausesAtATimeAndGoesOnAsIfItHadNot) {
    const Problem problem = with_everything({8, 7, 6});
    const std::vector<Wave> waves = some_waves(6);
    for (const int before : {2, 3}) {
        Solver solver(*on, problem);
        start_from(solver, rough(problem));
        const Outcome paused = evolve(a_cpu(), problem, rough(problem), before);
        EXPECT_EQ(solver.advance({6, paused.moment.time, waves}), before);
        expect_same_bits(outcome_of(solver, problem), paused);
        solver.advance({.steps = 6 - before, .waves = std::span(waves).subspan(before)});
        expect_same_bits(outcome_of(solver, problem), evolve(a_cpu(), problem, rough(problem), 6));
    }
}

TEST_P(Mhd, StopsAtTheStepThatLeavesNoNumber) {
    Problem problem = with_everything({8, 7, 6});
    problem.timestep.fixed = 50;
    const Outcome end = evolve(*on, problem, rough(problem), 20);
    ASSERT_EQ(end.moment.health, Health::not_finite);
    const auto is_finite = [](const Outcome& outcome) {
        return std::all_of(outcome.fields.begin(), outcome.fields.begin() + evolved_count,
                           [](const auto& field) { return distance(field, field) == 0; });
    };
    EXPECT_FALSE(is_finite(end));
    EXPECT_TRUE(
        is_finite(evolve(*on, problem, rough(problem), static_cast<int>(end.moment.step) - 1)));
}

TEST_P(Mhd, StopsWhenTheStepCollapses) {
    Problem problem = with_everything({8, 7, 6});
    problem.forcing = {.strength = 1e9, .half_width = 1, .start_time = 0};
    problem.timestep.from_current_state = true;
    const Moment end = evolve(*on, problem, rough(problem), 5).moment;
    EXPECT_EQ(end.health, Health::collapsed);
    EXPECT_EQ(end.step, 2);
}

TEST_P(Mhd, TalliesWhatItStores) {
    const Problem problem = with_everything({35, 6, 67});
    Solver solver(*on, problem);
    start_from(solver, rough(problem));
    EXPECT_EQ(solver.statistics().field_strength.max, 0);
    solver.advance({.waves = some_waves(1)});
    const Statistics found = solver.statistics();
    const Fields f = outcome_of(solver, problem).fields;

    const auto expect_range = [&](Range range, const std::function<double(std::size_t)>& at) {
        std::vector<double> values(points_of(problem));
        for (std::size_t n = 0; n < values.size(); ++n) values[n] = at(n);
        const double squares =
            std::inner_product(values.begin(), values.end(), values.begin(), 0.0);
        EXPECT_NEAR(range.min, std::ranges::min(values), 1e-15);
        EXPECT_NEAR(range.max, std::ranges::max(values), 1e-15);
        EXPECT_NEAR(range.rms, std::sqrt(squares / static_cast<double>(values.size())), 1e-14);
    };
    const auto norm = [&](Variable first, std::size_t n) {
        const std::size_t v = index_of(first);
        return std::hypot(f.at(v)[n], f.at(v + 1)[n], f.at(v + 2)[n]);
    };
    for (std::size_t v = 0; v < variable_count; ++v)
        expect_range(found.variables.at(v), [&](std::size_t n) { return f.at(v)[n]; });
    expect_range(found.speed, [&](std::size_t n) { return norm(Variable::uux, n); });
    expect_range(found.field_strength, [&](std::size_t n) { return norm(Variable::bx, n); });
    expect_range(found.alfven_speed,
                 [&](std::size_t n) { return norm(Variable::bx, n) / std::exp(f[0][n] / 2); });
}

INSTANTIATE_TEST_SUITE_P(, Mhd, testing::ValuesIn(whorl::test::device_names()),
                         whorl::test::device_label);

TEST(MhdMemory, IsAtMost140BytesACell) {
    const grid::Points points{256, 256, 256};
    const VolumeLayout layout = load_of(box_of(points, {.entropy = true})).layout;
    EXPECT_LE(2 * grid::Volume::bytes_for(layout, Precision::float64), 140 * std::pow(256, 3));
}

// A column that fell out of the registers would show as kilobytes of stack.
TEST_F(Nvrtc, KeepsTheMhdStageInRegisters) {
    device::Properties h200;
    h200.backend = device::Backend::cuda;
    h200.largest_group = 1024;
    h200.large_group_memory = std::size_t{227} * 1024;
    for (const Precision precision : {Precision::float64, Precision::float32}) {
        Problem problem = box_of({256, 256, 256}, {.entropy = true, .upwind = false});
        problem.precision = precision;
        const stencil::Load load = load_of(problem);
        device::BuildOptions options = options_for(load, shape_for(h200, load, {}));
        options.defines["SWITCHES"] = model_of(problem).switches;
        const std::string log =
            device::cuda::compile(stage_modules.in(precision), options, hopper).log;
        EXPECT_THAT(log, testing::ContainsRegex(" [0-9]{1,2} bytes stack frame"));
        for (const stencil::Modules& modules : {plain_modules, shock_modules}) {
            EXPECT_THAT(device::cuda::compile(modules.in(precision), {}, hopper).log,
                        testing::HasSubstr("registers"));
        }
    }
}

}  // namespace
}  // namespace whorl::mhd::test
