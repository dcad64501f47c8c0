#include "expr/arithmetic.h"

#include "expr/kernels/summary.h"

namespace whorl::expr {

double result_of(Operation operation, const std::array<double, 3>& operands) {
    return lane(operate(operation, splat(operands[0]), splat(operands[1]), splat(operands[2])), 0);
}

Summary merged(std::span<const Summary> summaries) {
    Summary all = empty_summary();
    for (const Summary& summary : summaries) all = merged_summaries(all, summary);
    return all;
}

double sum_in(const Summary& summary) { return value_of_sum(summary.sum); }

}  // namespace whorl::expr
