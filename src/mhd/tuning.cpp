#include "mhd/tuning.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <string_view>

#include "mhd/model.h"
#include "mhd/wave_table.h"
#include "stencil/tuning.h"

namespace whorl::mhd {
namespace {

/// The same kernel, with constants that keep the bench's noise finite and let every term count.
Problem tamed(Problem problem, const grid::Points& points) {
    problem.points = points;
    problem.spacing = {1, 1, 1};
    problem.constants = {.viscosity = 0.1,
                         .bulk_viscosity = 0.1,
                         .shock_viscosity = 0.1,
                         .resistivity = 0.1,
                         .gamma = 1.4,
                         .conductivity = 0.1};
    return problem;
}

stencil::TrialModel trial_model(device::Device& device, const Problem& problem) {
    const auto waves = std::make_shared<WaveTable>(device, problem, problem.whole());
    MhdModel model = model_of(problem);
    if (problem.forcing) {
        const Wave wave{.k = {1, 2, 3}, .real = {0.1, 0.1, -0.1}, .imaginary = {0.2, -0.1, 0}};
        model.push = waves->write({&wave, 1}).front();
    }
    return {bytes_of(model, problem), {waves, &waves->buffer()}};
}

std::string variant_of(const Problem& problem) {
    const Switches& on = problem.switches;
    std::vector<std::string_view> words{on.entropy ? "entropy" : "isothermal"};
    if (on.magnetic) words.emplace_back("magnetic");
    if (on.upwind) words.emplace_back("upwind");
    if (on.shock) words.emplace_back("shock");
    if (problem.forcing) words.emplace_back("forced");
    if (problem.extension) words.emplace_back("extended");
    return fmt::to_string(fmt::join(words, "+"));
}

}  // namespace

tune::Tunable tunable(const Conf& conf, device::Device& device) {
    const Problem& problem = conf.problem;
    return stencil::tunable_stage(device, "mhd_stage", variant_of(problem),
                                  stage_module_of(problem), load_of(problem),
                                  [&device, problem](const grid::Points& points) {
                                      return trial_model(device, tamed(problem, points));
                                  });
}

}  // namespace whorl::mhd
