#include "mhd/model.h"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "mhd/extension.h"
#include "mhd/modules.h"

namespace whorl::mhd {

static_assert(static_cast<int>(Variable::uux) == VELOCITY &&
              static_cast<int>(Variable::ax) == POTENTIAL &&
              static_cast<int>(Variable::shock) == SHOCK &&
              static_cast<int>(Variable::bx) == TALLY_B);

int slot_of(const Switches& switches, Variable variable) {
    int slot = 0;
    for (int below = 0; below < static_cast<int>(variable); ++below) {
        if (switches.has(static_cast<Variable>(below))) ++slot;
    }
    return slot;
}

stencil::Load load_of(const Problem& problem) {
    const auto slots = static_cast<int>(box_for(problem).boundaries.size());
    const int ghosts = std::max<int>(MHD_REACH, problem.extension ? problem.extension->ghosts : 0);
    return {grid::Volume::layout_for(problem.points, slots, ghosts, problem.precision),
            problem.precision, order};
}

double least_spacing(const Problem& problem) { return std::ranges::min(problem.spacing); }

stencil::Box box_for(const Problem& problem) {
    stencil::Box box{problem.whole().high, problem.spacing, {}};
    for (std::size_t field = 0; field < evolved_count; ++field) {
        if (problem.switches.has(static_cast<Variable>(field)))
            box.boundaries.push_back(problem.boundaries.at(field));
    }
    if (problem.switches.shock) {
        for (auto& sides : box.boundaries.emplace_back(problem.boundaries.front())) {
            if (sides.front().rule != stencil::Rule::periodic)
                sides.fill({stencil::Rule::symmetric});
        }
    }
    if (problem.extension)
        std::ranges::copy(problem.extension->boundaries, std::back_inserter(box.boundaries));
    return box;
}

MhdModel model_of(const Problem& problem) {
    using stencil::coefficient;
    const Switches& on = problem.switches;
    const Constants& c = problem.constants;
    return {.switches = (on.entropy ? WITH_ENTROPY : 0) | (on.magnetic ? WITH_MAGNETIC : 0) |
                        (on.upwind ? WITH_UPWIND : 0) | (on.shock ? WITH_SHOCK : 0) |
                        (problem.forcing ? WITH_FORCING : 0) |
                        (problem.timestep.additive ? 0 : WITH_SPEEDS_APART),
            .viscosity = coefficient(c.viscosity),
            .compressive_viscosity = coefficient(c.viscosity / 3 + c.bulk_viscosity),
            .bulk_viscosity = coefficient(c.bulk_viscosity),
            .shock_viscosity = coefficient(c.shock_viscosity),
            .resistivity = coefficient(c.resistivity),
            .per_permeability = coefficient(1 / c.permeability),
            .ohmic = coefficient(c.resistivity / c.permeability),
            .sound_squared = coefficient(c.sound_speed * c.sound_speed),
            .per_heat_capacity = coefficient(1 / c.heat_capacity),
            .conductivity = coefficient(c.conductivity),
            .of_entropy = coefficient(c.gamma / c.heat_capacity),
            .of_lnrho = coefficient(c.gamma - 1),
            .lnrho0 = coefficient(c.lnrho0),
            .per_temperature0 = coefficient(std::exp(-c.ln_temperature0)),
            .push = {}};
}

std::vector<std::byte> bytes_of(const MhdModel& model, const Problem& problem) {
    const auto own = std::as_bytes(std::span(&model, 1));
    std::vector<std::byte> bytes(own.begin(), own.end());
    if (problem.extension)
        std::ranges::copy(problem.extension->constants, std::back_inserter(bytes));
    return bytes;
}

ClockRule clock_rule_of(const Problem& problem) {
    const Constants& c = problem.constants;
    const TimestepRule& rule = problem.timestep;
    const Forcing forcing = problem.forcing.value_or(Forcing{});
    const double h = least_spacing(problem);
    return {.advective = rule.courant * h,
            .diffusive = rule.diffusive_courant * h * h,
            .sound_squared = c.sound_speed * c.sound_speed,
            .diffusivity = std::max({c.viscosity, problem.switches.magnetic ? c.resistivity : 0,
                                     rule.additive ? c.gamma * rule.chi : 0}),
            .shock_viscosity = c.shock_viscosity,
            .fixed_dt = rule.fixed.value_or(0),
            .kick_per_root_dt =
                forcing.strength * c.sound_speed * std::sqrt(c.sound_speed * forcing.half_width),
            .forcing_start = forcing.start_time,
            .additive = rule.additive ? 1 : 0};
}

stencil::StageModule stage_module_of(const Problem& problem) {
    if (problem.extension) return problem.extension->stage;
    return {&stage_modules.in(problem.precision),
            MHD_MEASURES,
            stencil::StageModule::signature_with<MhdModel>(),
            {{"SWITCHES", model_of(problem).switches}}};
}

}  // namespace whorl::mhd
