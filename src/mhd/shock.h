#pragma once

#include <memory>

#include "mhd/model.h"
#include "stencil/ghosts.h"

namespace whorl::mhd {

/// Makes the shock viscosity of a state from its velocity.
class ShockViscosity {
public:
    static constexpr int rounds = 3;  ///< in which `find` sends its ghosts

    ShockViscosity(device::Device& device, const Problem& problem);

    /// It finishes the velocity's ghosts, and begins the viscosity's. The spare volume lends its
    /// slot for that.
    void find(stencil::Ghosts& ghosts, const device::Buffer<StepClock>& clock, grid::Volume& state,
              grid::Volume& spare) const;

private:
    int slot_;
    double area_;
    Scales scales_;
    Bricks sheets_, columns_;
    std::shared_ptr<device::Program> program_;
    device::Kernel<VolumeLayout, Bricks, Scales, int, const StepClock*, Storage*> compress_;
    device::Kernel<VolumeLayout, Bricks, int, const StepClock*, const Storage*, Storage*> widen_;
    device::Kernel<VolumeLayout, Bricks, int, double, const StepClock*, const Storage*, Storage*>
        smooth_;
};

}  // namespace whorl::mhd
