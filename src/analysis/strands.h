// The host's side of kernels/strands.h.
#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "analysis/kernels/types.h"
#include "core/editable.h"
#include "core/patch.h"
#include "device/capacity.h"
#include "device/kernel.h"

namespace whorl::kernels {
extern const device::Module analysis_cells, analysis_pairs;
}

namespace whorl::analysis {

class CellProgram {
public:
    explicit CellProgram(device::Device& device);

    /// A CPU's run along x. A GPU's lie side by side, and run along `gpu_axis`, or else the last.
    [[nodiscard]] Strands strands_in(const Patch& cells, int gpu_axis = -1) const;

    /// Lets it hold so many zeros.
    template <class T>
    void clear(device::Buffer<T>& buffer, std::size_t count) const {
        device::make_room(device_, buffer, count, "the tables of the analysis");
        const auto words = static_cast<std::int64_t>(count * sizeof(T) / sizeof(std::uint32_t));
        clear_(static_cast<int>(1 + words / 16384), words, buffer);
    }

    std::shared_ptr<device::Program> program;

private:
    device::Device& device_;
    device::Kernel<std::int64_t, const void*> clear_;
};

/// Of the values of these cells without gaps.
inline Location packed_in(device::Memory& memory, const Patch& cells, int bytes = sizeof(double)) {
    return {.memory = &memory,
            .bytes = bytes,
            .strides = {cells.length(0) * cells.length(1), cells.length(0), 1}};
}

inline int groups_of(const Strands& strands) {
    return (strands.count + strands.per_group - 1) / strands.per_group;
}

/// For sums of terms whose magnitudes are at most a bound. They keep 119 bits of that.
class FixedPoint {
public:
    explicit FixedPoint(double bound);

    /// It is 0 if the bound is not finite, and all sums are then NaN.
    [[nodiscard]] double scale() const { return scale_; }
    [[nodiscard]] double value_of(std::span<const std::uint64_t> limbs) const;

private:
    double scale_;
};

}  // namespace whorl::analysis
