#include "analysis/strands.h"

#include <algorithm>
#include <cmath>

#include "grid/tiling.h"

namespace whorl::analysis {

CellProgram::CellProgram(device::Device& device)
    : program(device.build(kernels::analysis_cells, {})),
      device_(device),
      clear_(*program, "clear_words") {}

Strands CellProgram::strands_in(const Patch& cells, int gpu_axis) const {
    Strands strands{};
    for (int axis = 0; axis < 3; ++axis) {
        strands.cells[axis] = strands.across[axis] = static_cast<int>(cells.length(axis));
        if (cells.length(axis) > 1) strands.axis = axis;
    }
    const bool is_cpu = device_.properties().backend == device::Backend::cpu;
    if (is_cpu || gpu_axis >= 0) strands.axis = is_cpu ? 0 : gpu_axis;
    strands.length = std::clamp(strands.cells[strands.axis], 1, is_cpu ? 1024 : 32);
    strands.across[strands.axis] = grid::parts(strands.cells[strands.axis], strands.length);
    strands.count = strands.across[0] * strands.across[1] * strands.across[2];
    strands.per_group = is_cpu ? 32768 / strands.length : device::BuildOptions().group_size;
    return strands;
}

FixedPoint::FixedPoint(double bound)
    : scale_(std::isfinite(bound)
                 ? std::ldexp(1.0, LIMB_BITS - 1 - std::ilogb(std::max(bound, 1e-280)))
                 : 0) {}

double FixedPoint::value_of(std::span<const std::uint64_t> limbs) const {
    long double sum = 0;
    for (int n = LIMBS - 1; n >= 0; --n)
        sum = sum / (1 << LIMB_BITS) + static_cast<std::int64_t>(limbs[n]);
    return scale_ == 0 ? NAN : static_cast<double>(sum / scale_);
}

}  // namespace whorl::analysis
