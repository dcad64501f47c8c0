#pragma once

#include "equations/state.h"

namespace whorl::equations {

/// Why a run cannot go on: the field, the step, the cell, and a dt to try. `stable_dt` was found at
/// its start. All ranks make it together.
Error breakdown(const Case& of_case, State& state, const stencil::Moment& now, double stable_dt);

/// After a start. Throws InputError if the limits allow no step.
void require_first_dt(const Case& of_case, const stencil::Moment& now);

}  // namespace whorl::equations
