#pragma once

#include <vector>

#include "analysis/strands.h"

namespace whorl::analysis {

/// Sums over the cells of all ranks, whose bits do not depend on how those are shared out.
class Binner {
public:
    Binner(device::Device& device, Ranks& ranks);

    /// `a` and `b` have the values of these cells without gaps. The corner, the copies and the
    /// scale of `binning` are filled in here, and no term exceeds `bound`. The first rank gets the
    /// sums.
    std::vector<double> operator()(Binning binning, const Patch& cells,
                                   const device::Buffer<double>& a, const device::Buffer<double>& b,
                                   double bound);

private:
    Ranks& ranks_;
    CellProgram cells_;
    device::Kernel<Strands, Binning, const double*, const double*, std::uint64_t*> add_;
    device::Buffer<std::uint64_t> sums_;
};

}  // namespace whorl::analysis
