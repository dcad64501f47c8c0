#include "mhd/tuning.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <string_view>

#include "mhd/model.h"
#include "mhd/modules.h"
#include "mhd/wave_table.h"
#include "stencil/tuning.h"

namespace whorl::mhd {
namespace {

using Bench = stencil::StageBench<MhdModel>;

/// The same kernel, with constants that keep the bench's noise finite and let every term count.
Problem tamed(Problem problem, const tune::Size& size) {
    std::ranges::copy(size, problem.points.begin());
    problem.spacing = {1, 1, 1};
    problem.constants = {.viscosity = 0.1,
                         .bulk_viscosity = 0.1,
                         .shock_viscosity = 0.1,
                         .resistivity = 0.1,
                         .gamma = 1.4,
                         .conductivity = 0.1};
    return problem;
}

std::unique_ptr<tune::Bench> make_bench(device::Device& device, const Problem& problem) {
    const auto waves = std::make_shared<WaveTable>(device, problem, problem.whole());
    MhdModel model = model_of(problem);
    if (problem.forcing) {
        const Wave wave{.k = {1, 2, 3}, .real = {0.1, 0.1, -0.1}, .imaginary = {0.2, -0.1, 0}};
        model.push = waves->write({&wave, 1}).front();
    }
    const auto build = [&device, problem](const stencil::Shape& shape) {
        return build_stage(device, problem, shape);
    };
    return std::make_unique<Bench>(
        device,
        Bench::Subject{load_of(problem), model, MEASURE_COUNT, {waves, &waves->buffer()}, build});
}

std::string variant_of(const Problem& problem) {
    const Switches& on = problem.switches;
    std::vector<std::string_view> words{on.entropy ? "entropy" : "isothermal"};
    if (on.magnetic) words.emplace_back("magnetic");
    if (on.upwind) words.emplace_back("upwind");
    if (on.shock) words.emplace_back("shock");
    if (problem.forcing) words.emplace_back("forced");
    return fmt::to_string(fmt::join(words, "+"));
}

}  // namespace

tune::Tunable tunable(const Conf& conf, device::Device& device) {
    const Problem& problem = conf.problem;
    const stencil::Load load = load_of(problem);
    const auto state_bytes =
        static_cast<double>(load.layout.slots * grid::bytes_of(load.precision));
    return {.name = "mhd_stage",
            .modules = {&stage_modules.in(problem.precision)},
            .variant = variant_of(problem),
            .precision = problem.precision,
            .size = {problem.points.begin(), problem.points.end()},
            .space = stencil::space_on(device.properties(), load),
            .scratch_bytes_per_point = 2 * state_bytes,
            // The first stage reads one state and writes one; the others read two.
            .trial_bytes_per_point = 8 * state_bytes,
            .make_bench = [&device, problem](const tune::Size& size) {
                return make_bench(device, tamed(problem, size));
            }};
}

}  // namespace whorl::mhd
