#pragma once

#include <memory>

#include "device/buffer.h"
#include "device/profile.h"
#include "grid/halo.h"
#include "grid/planes.h"
#include "grid/routine.h"
#include "hydro/problem.h"

namespace whorl::hydro {

grid::Routine routine_of(const Problem& problem);

/// What the kernels of a problem share on its device.
struct Workspace {
    /// Throws Error before it allocates anything if the grid does not fit.
    Workspace(device::Device& on, const Problem& problem, const grid::Partition& partition = {});

    [[nodiscard]] Rect whole() const { return {0, 0, grid.nx, grid.ny}; }
    [[nodiscard]] Rect nodes() const { return {cells.x0, cells.y0, cells.x1 + 1, cells.y1 + 1}; }
    /// As the planes number its points.
    [[nodiscard]] Rect in_planes(Rect area) const;
    /// Tiles for a kernel that treats each point alone and was built with `plain_options`.
    [[nodiscard]] Tiling tiles(Rect area) const;

    Rect cells;  ///< of this rank
    Grid grid;
    device::Device& device;
    grid::Planes state;
    grid::Planes spare;  ///< the classic step's work planes, or the fused step's next state
    grid::Halo halo;     ///< of the state
    device::Buffer<Clock> clock;
    device::Profile profile;
    device::BuildOptions plain_options;
    std::shared_ptr<device::Program> common;
};

/// The traffic of reading or writing so many planes once.
double bytes_of(Rect area, int planes);

/// Each tile's limit on the next dt.
using Peaks = device::Buffer<Peak>;

}  // namespace whorl::hydro
