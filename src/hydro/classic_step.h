#pragma once

#include <memory>
#include <vector>

#include "device/kernel.h"
#include "hydro/step.h"

namespace whorl::hydro {

/// The stages from `first_stage` on, a kernel each, and then the search for the limits on dt.
/// From IDEAL_GAS on, that prepares the first step of either traversal.
class ClassicStep final : public Step {
public:
    ClassicStep(Workspace& space, int first_stage);

    const Peaks& launch(int first_axis) override;
    void forget(int /*steps*/) override {}

private:
    void fill_ghosts(int stage, int first_axis);

    Workspace& space_;
    int first_stage_;
    Tiling points_, cells_;
    Peaks peaks_;
    std::vector<device::Kernel<Grid, Tiling, int, const Clock*, double*, double*, int>> stages_;
    device::Kernel<Grid, Rect, int, int, int, const Clock*, double*, double*, int> update_halo_;
    device::Kernel<Grid, Tiling, const Clock*, const double*, Peak*> calc_dt_;
};

}  // namespace whorl::hydro
