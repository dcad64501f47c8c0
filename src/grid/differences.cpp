#include "grid/differences.h"

#include <cmath>

namespace whorl::grid {
namespace {

// NOLINTBEGIN(modernize-avoid-c-arrays): the tables are written for OpenCL C too
constexpr double first_weights[][LONGEST_REACH] = FIRST_WEIGHTS;
constexpr double second_weights[][LONGEST_REACH] = SECOND_WEIGHTS;
constexpr double upwind_weights[][LONGEST_REACH] = UPWIND_WEIGHTS;
constexpr double first_divisors[] = FIRST_DIVISORS;
constexpr double second_divisors[] = SECOND_DIVISORS;
// NOLINTEND(modernize-avoid-c-arrays)

}  // namespace

double scale_of(int entry, int order, const Spacing& h) {
    const int row = order / 2 - 1;
    const int axis = (entry - FIRST) % 3;
    if (entry >= MIXED)
        return 1 / (4 * second_divisors[row] * h[(axis + 1) % 3] * h[(axis + 2) % 3]);
    if (entry - axis == SECOND) return 1 / (second_divisors[row] * h[axis] * h[axis]);
    return 1 / (first_divisors[row] * h[axis]);
}

std::vector<Difference> differences_of(int entry, int order) {
    const int row = order / 2 - 1;
    const int axis = (entry - FIRST) % 3;
    const auto along = [&](int cells) {
        Offset offset{};
        offset[axis] = cells;
        return offset;
    };
    const auto across = [&](int a, int b) {
        Offset offset{};
        offset[(axis + 1) % 3] = a;
        offset[(axis + 2) % 3] = b;
        return offset;
    };
    std::vector<Difference> terms;
    for (int m = order / 2; m > 0; --m) {
        const double even = (entry - axis == UPWIND ? upwind_weights : second_weights)[row][m - 1];
        if (entry < SECOND) {
            terms.push_back({first_weights[row][m - 1], along(m), along(-m)});
        } else if (entry < MIXED) {
            terms.insert(terms.end(), {{even, along(m), {}}, {even, along(-m), {}}});
        } else {
            terms.insert(terms.end(), {{even, across(m, m), across(-m, m)},
                                       {even, across(-m, -m), across(m, -m)}});
        }
    }
    return terms;
}

double hyper_factor(int order) {
    const int row = order / 2 - 1;
    return first_divisors[row] / std::abs(upwind_weights[row][row]);
}

}  // namespace whorl::grid
