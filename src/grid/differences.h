// The host's side of weights.h.
#pragma once

#include <array>
#include <vector>

#include "grid/weights.h"

namespace whorl::grid {

using Spacing = std::array<double, 3>;
/// From a point to another, in cells.
using Offset = std::array<int, 3>;

/// What turns the weighted sum of an entry other than VALUE into its value.
double scale_of(int entry, int order, const Spacing& h);

/// weight * (f(to) - f(from))
struct Difference {
    double weight;
    Offset to, from;
};

/// The terms of that sum.
std::vector<Difference> differences_of(int entry, int order);

/// What turns the entry UPWIND + axis into the derivative of the same order, with the sign that
/// damps. It is yet to be divided by h^(order - 1).
double hyper_factor(int order);

}  // namespace whorl::grid
