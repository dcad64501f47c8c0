#pragma once

#include <array>
#include <future>
#include <memory>
#include <vector>

#include "device/kernel.h"
#include "hydro/step.h"

namespace whorl::hydro {

/// The whole step in one pass, from the state into the spare planes, which then change places.
class FusedStep final : public Step {
public:
    using FutureProgram = std::shared_future<std::shared_ptr<device::Program>>;

    /// `frame` is from `build_frame`, for a shape whose boxes are as long.
    FusedStep(Workspace& space, const TileShape& wanted, const FutureProgram& frame);

    const Peaks& launch(int first_axis) override;
    void forget(int steps) override;

    [[nodiscard]] device::Usage usage() const { return march_[X_AXIS].usage(); }

private:
    template <class... Parameters>
    using ByFirstAxis = std::array<device::Kernel<Grid, Parameters...>, 2>;

    Workspace& space_;
    TileShape shape_;
    std::shared_ptr<device::Program> march_program_, frame_program_;
    ByFirstAxis<Tiling, const Clock*, const double*, double*, int, Peak*> march_;
    ByFirstAxis<Frame, const Clock*, const double*, double*, int, Peak*> frame_;
    std::vector<Tiling> interior_tiles_;
    Frame frame_tiles_;
    Peaks peaks_;
};

/// CUDA compiles the frame on a thread of its own, since that takes longer than the march.
FusedStep::FutureProgram build_frame(device::Device& device, const TileShape& wanted);

}  // namespace whorl::hydro
