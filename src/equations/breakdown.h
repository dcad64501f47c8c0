#pragma once

#include "equations/state.h"

namespace whorl::equations {

/// Why a run cannot go on: the field, the step, the cell, and a dt to try. `stable_dt` was found at
/// its start. All ranks make it together.
Error breakdown(const Case& of_case, State& state, const stencil::Moment& now, double stable_dt);

}  // namespace whorl::equations
