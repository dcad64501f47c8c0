#pragma once

#include <memory>
#include <vector>

#include "device/kernel.h"
#include "grid/halo.h"
#include "grid/volume.h"
#include "stencil/boundary.h"
#include "stencil/scheme.h"

namespace whorl::stencil {

using grid::Slots;

/// A whole grid and its sides.
struct Box {
    Patch::Corner points{};
    Spacing spacing{};
    std::vector<Boundaries> boundaries;  ///< for each slot; those of a flat axis are periodic
    Walls walls = Walls::on_points;
};

grid::HaloRule halo_rule_of(const Box& box, const VolumeLayout& layout);

/// Fills the ghosts of volumes, edges and corners too: by the boundaries, or from other ranks.
class Ghosts {
public:
    /// For volumes such as `like`, which is this rank's block of the box.
    Ghosts(device::Device& device, const grid::Volume& like, const Box& box,
           const grid::Partition& partition);

    /// Leaves those of other ranks to `finish`. If a stage will remember `previous`, what a wall
    /// takes from the state is taken from it too. Without `pins` it writes only ghosts.
    void begin(const device::Buffer<StepClock>& clock, Slots slots, grid::Volume& state,
               grid::Volume* previous = nullptr, bool pins = true);
    void finish() { halo_.finish(); }

    /// Those whose ghosts are so long in coming that a stage should begin without them. The
    /// others' are there when `begin` returns.
    [[nodiscard]] Sides late_sides() const { return halo_.takes_time() ? shared_sides() : Sides{}; }

private:
    [[nodiscard]] Sides shared_sides() const;

    bool is_on_cpu_;
    grid::Halo halo_;
    // Of what the block fills itself: a bit for each axis, and for each side.
    int periodic_axes_ = 0;
    std::array<int, 3> walls_{};
    device::Buffer<GhostRule> rules_;
    std::shared_ptr<device::Program> program_;
    device::Kernel<VolumeLayout, int, int, int, int, int, int, int, const GhostRule*,
                   const StepClock*, Storage*, Storage*>
        fill_walls_;
    device::Kernel<VolumeLayout, int, int, int, int, const StepClock*, Storage*> fill_periodic_;
};

}  // namespace whorl::stencil
