// A problem in the kernels' terms.
#pragma once

#include <vector>

#include "mhd/kernels/types.h"
#include "mhd/problem.h"
#include "stencil/stage.h"

namespace whorl::mhd {

using Stage = stencil::Stage<MhdModel>;

/// The place of a stored variable. That of `Variable::bx` is the number of them.
int slot_of(const Switches& switches, Variable variable);

stencil::Load load_of(const Problem& problem);
grid::Volume make_volume(device::Device& device, const Problem& problem);
double least_spacing(const Problem& problem);

/// For each slot.
std::vector<stencil::Boundaries> boundaries_of(const Problem& problem);

/// Without a push.
MhdModel model_of(const Problem& problem);
ClockRule clock_rule_of(const Problem& problem, double collapse_factor);

Stage build_stage(device::Device& device, const Problem& problem, const stencil::Shape& shape,
                  const stencil::Sides& late = {});

}  // namespace whorl::mhd
