#include "mhd/model.h"

#include <algorithm>
#include <cmath>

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
    const int slots = slot_of(problem.switches, Variable::bx);
    return {grid::Volume::layout_for(problem.points, slots, problem.precision), problem.precision};
}

grid::Volume make_volume(device::Device& device, const Problem& problem) {
    return {device, problem.points, load_of(problem).layout.slots, problem.precision};
}

double least_spacing(const Problem& problem) { return std::ranges::min(problem.spacing); }

std::vector<stencil::Boundaries> boundaries_of(const Problem& problem) {
    std::vector<stencil::Boundaries> boundaries;
    for (std::size_t field = 0; field < evolved_count; ++field) {
        if (problem.switches.has(static_cast<Variable>(field)))
            boundaries.push_back(problem.boundaries.at(field));
    }
    if (!problem.switches.shock) return boundaries;
    for (auto& sides : boundaries.emplace_back(problem.boundaries.front())) {
        if (sides.front().rule != stencil::Rule::periodic) sides.fill({stencil::Rule::symmetric});
    }
    return boundaries;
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

ClockRule clock_rule_of(const Problem& problem, double collapse_factor) {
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
            .collapse_factor = collapse_factor,
            .kick_per_root_dt =
                forcing.strength * c.sound_speed * std::sqrt(c.sound_speed * forcing.half_width),
            .forcing_start = forcing.start_time,
            .additive = rule.additive ? 1 : 0};
}

Stage build_stage(device::Device& device, const Problem& problem, const stencil::Shape& shape,
                  const stencil::Sides& late) {
    stencil::Load load = load_of(problem);
    load.late = late;
    return {device,          stage_modules.in(problem.precision),       load, shape,
            problem.spacing, {{"SWITCHES", model_of(problem).switches}}};
}

}  // namespace whorl::mhd
