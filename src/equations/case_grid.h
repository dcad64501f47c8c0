// The grid of a case, its schedule, and its other plain numbers.
#pragma once

#include "equations/document.h"
#include "equations/system.h"
#include "expr/scope.h"

namespace whorl::equations {

std::int64_t whole_number(expr::Scope& scope, const expr::Formula& formula, std::string_view what,
                          std::int64_t low, std::int64_t high);
double positive_number(expr::Scope& scope, const expr::Formula& formula, std::string_view what);

expr::Space read_space(const Item& grid, expr::Scope& scope);
Schedule read_schedule(const Item& document, expr::Scope& scope);

}  // namespace whorl::equations
