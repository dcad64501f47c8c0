#include "equations/solver.h"

#include <gmock/gmock.h>

#include "equations/reading.h"
#include "support/devices.h"
#include "support/nvrtc.h"

namespace whorl::equations::test {
namespace {

using stencil::Shape;
using stencil::Strategy;
using whorl::test::Nvrtc;

std::vector<double> outcome(const std::string& device_name, const Case& of_case,
                            const Shape& shape) {
    const auto device = device::open({.name = device_name});
    Solver solver(*device, of_case, {});
    solver.reshape(shape);
    solver.state().set_initial_values();
    solver.start(of_case.system->longest_dt);
    solver.advance(2);
    solver.state().refresh();
    EXPECT_EQ(solver.now().step, 2);
    EXPECT_EQ(solver.now().health, stencil::Health::sound);
    std::vector<double> all = solver.state().diagnostics();
    for (const Field& field : solver.state().fields())
        std::ranges::copy(solver.state().read(field.name, {0, solver.block().length(2)}),
                          std::back_inserter(all));
    return all;
}

class Equations : public testing::TestWithParam<std::string> {
protected:
    static void expect_plain_bits(const Case& of_case, const Shape& shape) {
        EXPECT_EQ(outcome(GetParam(), of_case, shape), outcome("cpu:baseline", of_case, {}));
    }
};
INSTANTIATE_TEST_SUITE_P(, Equations, testing::ValuesIn(whorl::test::device_names()),
                         whorl::test::device_label);

TEST_P(Equations, SmallestCaseHasThePlainBitsInSinglePrecision) {
    expect_plain_bits(case_of(text_of("tests/support/plume.toml"), {{"grid.cells", "[9, 5]"}},
                              Precision::float32),
                      {});
}

TEST_P(Equations, EveryStrategyHasThePlainBits) {
    if (GetParam().starts_with("cpu")) GTEST_SKIP() << "a CPU has one";
    const std::string text = R"toml(
        grid = { cells = [35, 9, 11], size = 9 }
        fields = { a = "scalar", b = "scalar" }
        time = { dt = 0.01 }
        equations = { a = "dot(grad(a), dot(hessian(a), [1, 2, 3])) + hyper(b, 8)", b = "a" }
        initial = { a = "noise(1)", b = "noise(1)" })toml";
    expect_plain_bits(case_of(text, {{"grid.order", "2"}}),
                      {.kept = 1, .strategy = Strategy::shared});
    expect_plain_bits(case_of(text, {{"grid.order", "8"}}), {.strategy = Strategy::staged});
    expect_plain_bits(case_of(text, {{"grid.order", "4"}, {"grid.cells", "[35, 9]"}}),
                      {.strategy = Strategy::shared});
}

TEST_F(Nvrtc, KeepsTheExamplesInRegisters) {
    device::Properties h200;
    h200.backend = device::Backend::cuda;
    h200.largest_group = 1024;
    h200.large_group_memory = std::size_t{227} * 1024;
    for (const std::string name :
         {"heat", "waves", "gray_scott", "burgers", "shallow_water", "taylor_green", "mhd"}) {
        const Case example = case_of(text_of("examples/equations/" + name + ".toml"));
        const stencil::Load load = load_of(example, example.system->whole());
        const device::BuildOptions options = options_for(load, shape_for(h200, load, {}));
        EXPECT_THAT(
            device::cuda::compile(example.modules->stage.module->module(), options, hopper).log,
            testing::ContainsRegex(" [0-9]{1,2} bytes stack frame"))
            << name;
    }
    EXPECT_THAT(device::cuda::compile(kernels::expr_interpreter, {}, hopper).log,
                testing::HasSubstr("registers"));
}

}  // namespace
}  // namespace whorl::equations::test
