#include "analysis/bins.h"

#include <algorithm>

namespace whorl::analysis {

Binner::Binner(device::Device& device, Ranks& ranks)
    : ranks_(ranks), cells_(device), add_(*cells_.program, "add_to_bins"), sums_(device, 0) {}

std::vector<double> Binner::operator()(Binning binning, const Patch& cells,
                                       const device::Buffer<double>& a,
                                       const device::Buffer<double>& b, double bound) {
    const FixedPoint fixed(bound);
    binning.scale = fixed.scale();
    binning.copies = std::clamp(8192 / binning.bins, 1, 64);
    std::ranges::copy(cells.low, binning.corner);
    int averaged = -1;
    for (int axis = 0; binning.rule == BY_PLACE && axis < 3; ++axis) {
        if (binning.leaps[axis] == 0 && cells.length(axis) > 1) averaged = axis;
    }
    const std::size_t words = std::size_t{LIMBS} * binning.bins;
    const Strands strands = cells_.strands_in(cells, averaged);
    cells_.clear(sums_, words * binning.copies);
    if (fixed.scale() != 0) add_(groups_of(strands), strands, binning, a, b, sums_);

    std::vector<std::uint64_t> limbs(words);
    for (const std::vector<std::uint64_t>& copies :
         ranks_.gather(sums_.read(0, words * binning.copies))) {
        for (std::size_t n = 0; n < copies.size(); ++n) limbs[n % words] += copies[n];
    }
    std::vector<double> sums(binning.bins);
    for (std::size_t bin = 0; bin < sums.size(); ++bin)
        sums[bin] = fixed.value_of(std::span(limbs).subspan(bin * LIMBS));
    return sums;
}

}  // namespace whorl::analysis
