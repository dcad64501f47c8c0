#pragma once

#include "equations/system.h"
#include "expr/evaluator.h"

namespace whorl::equations {

/// About the longest dt at which the rates are stable in the state that `evaluator` looks at, from
/// a bound on how fast they let a ripple change in some thousand cells. It is infinite if they
/// depend on no field. All ranks find it together.
double stable_dt(const System& system, expr::Evaluator& evaluator, const Patch& block,
                 Ranks& ranks);

}  // namespace whorl::equations
