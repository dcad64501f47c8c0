// The kernels' own arithmetic, on the host.
#pragma once

#include <array>
#include <span>

#include "expr/kernels/types.h"

namespace whorl::expr {

double result_of(Operation operation, const std::array<double, 3>& operands);

Summary merged(std::span<const Summary> summaries);
double sum_in(const Summary& summary);

}  // namespace whorl::expr
