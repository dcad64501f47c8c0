// A problem in the kernels' terms.
#pragma once

#include <cstddef>
#include <vector>

#include "mhd/kernels/types.h"
#include "mhd/problem.h"
#include "stencil/stage.h"

namespace whorl::mhd {

inline constexpr int order = 2 * MHD_REACH;

/// The place of a stored variable. That of `Variable::bx` is the number of them.
int slot_of(const Switches& switches, Variable variable);

stencil::Load load_of(const Problem& problem);
double least_spacing(const Problem& problem);
stencil::Box box_for(const Problem& problem);

/// Without a push.
MhdModel model_of(const Problem& problem);
/// With those of the extension.
std::vector<std::byte> bytes_of(const MhdModel& model, const Problem& problem);
ClockRule clock_rule_of(const Problem& problem);

stencil::StageModule stage_module_of(const Problem& problem);

}  // namespace whorl::mhd
