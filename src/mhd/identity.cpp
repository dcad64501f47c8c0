#include "mhd/identity.h"

#include <fmt/format.h>

#include "core/precision.h"
#include "mhd/names.h"

namespace whorl::mhd {

Json identity_of(const Conf& conf) {
    const Problem& problem = conf.problem;
    Json identity{{"kind", "mhd"}, {"--precision", precision_name(problem.precision)}};
    for (const auto& [key, value] : conf.parameters) {
        if (key == "AC_max_steps" || key == "AC_max_time") continue;
        identity[key] = std::visit([](auto number) { return static_cast<double>(number); }, value);
    }
    identity.update(
        {{"the grid", problem.points},
         {"its spacing", problem.spacing},
         {"LENTROPY", problem.switches.entropy},
         {"LMAGNETIC", problem.switches.magnetic},
         {"LUPWD", problem.switches.upwind},
         {"LSHOCK", problem.switches.shock},
         {"LFORCING", problem.forcing.has_value()},
         {"LBFIELD", conf.variables.back() == Variable::bz},
         {"fixed_dt", problem.timestep.fixed.value_or(0)},
         {"the rule for dt", {problem.timestep.additive, problem.timestep.from_current_state}},
         {"the number of init", conf.start.kind}});
    for (const Variable variable : conf.evolved()) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const auto& [bottom, top] = problem.boundaries[index_of(variable)][axis];
            identity[fmt::format("the boundary of {} in {}", field_name(variable),
                                 axis_names[axis])] = {bottom.rule, bottom.value, top.rule,
                                                       top.value};
        }
    }
    return identity;
}

}  // namespace whorl::mhd
