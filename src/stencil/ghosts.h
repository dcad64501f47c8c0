#pragma once

#include <memory>
#include <span>

#include "device/kernel.h"
#include "grid/halo.h"
#include "grid/volume.h"
#include "stencil/boundary.h"
#include "stencil/scheme.h"

namespace whorl::stencil {

using grid::Slots;

/// Fills the ghosts of volumes, edges and corners too: by the boundaries, or from other ranks.
class Ghosts {
public:
    /// For volumes such as `like`, which is a block of a grid of `points`. There are boundaries for
    /// each slot.
    Ghosts(device::Device& device, const grid::Volume& like, std::span<const Boundaries> boundaries,
           const Spacing& spacing, const grid::Partition& partition, const Patch::Corner& points);

    /// Leaves those of other ranks to `finish`. If a stage will remember `previous`, what a wall
    /// takes from the state is taken from it too.
    void begin(const device::Buffer<StepClock>& clock, Slots slots, grid::Volume& state,
               grid::Volume* previous = nullptr);
    void finish() { halo_.finish(); }

    /// Those whose ghosts are so long in coming that a stage should begin without them. The
    /// others' are there when `begin` returns.
    [[nodiscard]] Sides late_sides() const { return halo_.takes_time() ? shared_sides() : Sides{}; }

private:
    [[nodiscard]] Sides shared_sides() const;

    grid::Halo halo_;
    // Of what the block fills itself: a bit for each axis, and for each side.
    int periodic_axes_ = 0;
    std::array<int, 3> walls_{};
    device::Buffer<GhostRule> rules_;
    std::shared_ptr<device::Program> program_;
    device::Kernel<VolumeLayout, int, int, int, int, int, const GhostRule*, const StepClock*,
                   Storage*, Storage*>
        fill_walls_;
    device::Kernel<VolumeLayout, int, int, int, const StepClock*, Storage*> fill_periodic_;
};

}  // namespace whorl::stencil
