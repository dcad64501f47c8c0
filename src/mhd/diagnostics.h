#pragma once

#include <optional>
#include <span>

#include "grid/sampler.h"
#include "mhd/model.h"
#include "mhd/solver.h"

namespace whorl::mhd {

/// What is derived from a state only to be looked at. B and the shock viscosity are those of
/// `earlier`, whose ghosts are filled.
class Diagnostics {
public:
    /// `program` is of `plain_modules`.
    Diagnostics(device::Device& device, device::Program& program, const Problem& problem);

    [[nodiscard]] Statistics statistics(grid::Volume& state, grid::Volume& earlier, Ranks& ranks);
    void read_magnetic_field(grid::Volume& earlier, int axis, int first_plane,
                             std::span<double> values);
    [[nodiscard]] std::vector<float> sample_magnetic_field(grid::Sampler& sampler,
                                                           grid::Volume& earlier, int axis,
                                                           const Sampling& sampling);
    [[nodiscard]] Location locate_magnetic_field(grid::Volume& earlier, int axis);

private:
    device::Device& device_;
    Precision precision_;
    MhdModel model_;
    Scales scales_;
    Bricks bricks_;
    device::Buffer<Tally> tallies_;
    device::Kernel<VolumeLayout, Bricks, Scales, MhdModel, const Storage*, const Storage*, Tally*>
        tally_;
    device::Kernel<VolumeLayout, Bricks, Scales, MhdModel, int, const Storage*, VolumeLayout,
                   Storage*>
        curl_;
    device::Kernel<VolumeLayout, Picks, Scales, MhdModel, int, const Storage*, float*> sample_curl_;
    std::optional<grid::Volume> located_;
};

}  // namespace whorl::mhd
