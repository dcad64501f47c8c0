#include "hydro/fused_step.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <utility>

#include "hydro/fused_tiles.h"
#include "hydro/modules.h"

namespace whorl::hydro {

FusedStep::FutureProgram build_frame(device::Device& device, const TileShape& wanted) {
    const device::BuildOptions options =
        frame_options(shape_for(device.properties(), wanted), device.properties());
    // OpenCL's compilers gain little from threads, and Oclgrind's does not survive them.
    const bool in_parallel = device.properties().backend == device::Backend::cuda;
    return std::async(in_parallel ? std::launch::async : std::launch::deferred,
                      [&device, options] { return device.build(kernels::hydro_frame, options); });
}

FusedStep::FusedStep(Workspace& space, const TileShape& wanted, const FutureProgram& frame)
    : space_(space),
      shape_(shape_for(space.device.properties(), wanted)),
      march_program_(space.device.build(kernels::hydro_march, march_options(shape_))),
      frame_program_(frame.get()),
      march_{{{*march_program_, "march_xy"}, {*march_program_, "march_yx"}}},
      frame_{{{*frame_program_, "frame_xy"}, {*frame_program_, "frame_yx"}}},
      interior_tiles_(cut_interior(space.cells, space.whole(), space.halo.takes_time(), shape_,
                                   space.device.properties(), march_[X_AXIS].resident_groups())),
      frame_tiles_(cut_frame(space.cells, space.whole(), shape_)),
      peaks_(space.device, std::transform_reduce(interior_tiles_.begin(), interior_tiles_.end(),
                                                 count_of(frame_tiles_), std::plus(),
                                                 std::mem_fn(&Tiling::count))) {}

const Peaks& FusedStep::launch(int first_axis) {
    if (!space_.halo.takes_time()) space_.halo.finish();
    int peaks = 0;
    double frame_bytes = bytes_of(space_.cells, 2 * STATE_PLANES);
    for (const Tiling& tiles : interior_tiles_) {
        const double bytes = bytes_of(tiles.whole, 2 * STATE_PLANES);
        space_.profile.run("fused_interior", bytes, [&] {
            march_[first_axis](tiles.count, space_.grid, tiles, space_.clock, space_.state.buffer(),
                               space_.spare.buffer(), peaks, peaks_);
        });
        peaks += tiles.count;
        frame_bytes -= bytes;
        space_.halo.finish();
    }
    space_.profile.run("fused_frame", std::max(frame_bytes, 0.0), [&] {
        frame_[first_axis](count_of(frame_tiles_), space_.grid, frame_tiles_, space_.clock,
                           space_.state.buffer(), space_.spare.buffer(), peaks, peaks_);
    });
    std::swap(space_.state, space_.spare);
    return peaks_;
}

void FusedStep::forget(int steps) {
    if (steps % 2 == 1) std::swap(space_.state, space_.spare);
}

}  // namespace whorl::hydro
