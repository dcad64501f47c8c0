#pragma once

#include "equations/case_system.h"
#include "expr/scope.h"

namespace whorl::equations {

/// Gives every field its own. An axis is periodic unless some field, or the conf, has walls there.
void read_boundaries(const Item& document, const std::vector<Quantity>& quantities,
                     const mhd::Conf* conf, expr::Scope& scope, System& system);

}  // namespace whorl::equations
