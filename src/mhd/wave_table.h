#pragma once

#include <span>
#include <vector>

#include "mhd/model.h"
#include "mhd/solver.h"

namespace whorl::mhd {

/// The sines and cosines of a batch's forcing. The host finds them, so that they have the same
/// bits on every device.
class WaveTable {
public:
    WaveTable(device::Device& device, const Problem& problem, const Patch& block);

    /// Returns each wave's place in the table.
    std::vector<Push> write(std::span<const Wave> waves);

    [[nodiscard]] const device::Buffer<Storage>& buffer() const { return buffer_; }

private:
    std::array<int, 3> points_;
    Patch block_;
    Precision precision_;
    device::Buffer<Storage> buffer_;
};

}  // namespace whorl::mhd
