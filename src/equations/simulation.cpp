#include "equations/simulation.h"

#include <fmt/format.h>

#include <algorithm>

#include "equations/extended.h"
#include "equations/solver.h"
#include "equations/standalone.h"
#include "mhd/simulation.h"
#include "mhd/tuning.h"
#include "stencil/tuning.h"

namespace whorl::equations {
namespace {

tune::Tunable standalone_tunable(const Case& of_case, device::Device& device) {
    const System& system = *of_case.system;
    const auto trial_model = [&device, modules = of_case.modules](const grid::Points& /*points*/) {
        // Most formulas are finite for values that are positive and hardly change.
        return stencil::TrialModel{modules->stage.model({}),
                                   std::make_shared<device::Buffer<Storage>>(device, 0),
                                   1e-6,
                                   {0.5, 0.6}};
    };
    return stencil::tunable_stage(
        device, "equations_stage",
        fmt::format("{}D, order {}", system.space.dimensions(), system.space.order),
        of_case.modules->stage.stage_module(), load_of(of_case, system.whole()), trial_model);
}

}  // namespace

double core_seconds(const Case& of_case) {
    if (of_case.conf) return mhd::core_seconds(*of_case.conf);
    constexpr double seconds_per_value = 0.5e-9;
    const System& system = *of_case.system;
    const Schedule& schedule = system.schedule;
    // Without a fixed dt, a wave may take ten steps for a cell and cross the box a few times.
    const double likely_steps =
        system.limit == expr::no_node && system.dt_place
            ? schedule.end / system.longest_dt
            : 50.0 * static_cast<double>(std::ranges::max(system.whole().high));
    const double steps = schedule.end == stencil::never ? schedule.end : likely_steps;
    return seconds_per_value * of_case.modules->stage.live_values *
           static_cast<double>(system.whole().size()) *
           std::min(steps, static_cast<double>(schedule.steps.value_or(INT64_MAX)));
}

grid::Domain domain_of(const Case& of_case) {
    if (of_case.conf) return mhd::domain_of(extended_conf(of_case));
    const System& system = *of_case.system;
    const grid::Flags is_periodic =
        system.space.turned(stencil::periodic_axes_of(system.fields.front().boundaries));
    // A block of one cell would pass for flat.
    return grid::Domain::of_grid(system.whole().high, is_periodic, std::max(system.ghosts, 2));
}

grid::Routine routine_of(const Case& of_case) {
    return of_case.conf ? mhd::routine_of(extended_conf(of_case)) : standalone_routine(of_case);
}

Case resized(Case of_case, const Patch::Corner& cells) {
    const auto system = std::make_shared<System>(*of_case.system);
    for (int axis = 0; axis < system->space.dimensions(); ++axis)
        system->space.mesh[axis].cells = cells[axis];
    system->schedule = {std::nullopt, stencil::never, system->schedule.report_every};
    of_case.system = system;
    if (of_case.conf) of_case.conf = mhd::resized(*of_case.conf, cells);
    return of_case;
}

std::unique_ptr<Simulation> make_simulation(Case of_case, device::Device& device,
                                            const grid::Partition& partition) {
    const auto make = of_case.conf ? make_extended : make_standalone;
    return make(std::move(of_case), device, partition);
}

tune::Tunable tunable(const Case& of_case, device::Device& device) {
    tune::Tunable stage = of_case.conf ? mhd::tunable(extended_conf(of_case), device)
                                       : standalone_tunable(of_case, device);
    // Its bench needs the modules for as long as it lasts.
    stage.make_bench = [make = std::move(stage.make_bench),
                        modules = of_case.modules](const tune::Size& size) { return make(size); };
    return stage;
}

}  // namespace whorl::equations
