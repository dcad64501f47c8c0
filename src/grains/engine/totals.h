#pragma once

#include <cstdint>

#include "core/ranks.h"
#include "device/kernel.h"
#include "grains/engine/store.h"

namespace whorl::grains {

/// Of the grains of a group. They have the same bits on every device, and for any ranks.
struct Totals {
    double count = 0;
    double mass = 0;
    double mv2 = 0, mr2w2 = 0;
    double virial = 0;  ///< of pairs: distance times force
    Triple low{}, high{};
};

class Totaller {
public:
    Totaller(device::Device& device, Ranks& ranks);

    /// With `is_report`, the velocities are those that an inspection has left in `store.next`.
    Totals operator()(const Store& store, Groups group, bool is_report);

private:
    Totaller(device::Device& device, Ranks& ranks, device::Program& program);

    Ranks& ranks_;
    device::Kernel<std::int64_t, std::int64_t, Groups, int, const Quad*, const Quad*, GrainTotals*>
        total_grains_;
    device::Kernel<int, int, GrainTotals*> total_parts_;
    device::Buffer<GrainTotals> parts_;
};

}  // namespace whorl::grains
