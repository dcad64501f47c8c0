// Choosing the tiles of a fused step for a device and a grid.
#pragma once

#include <vector>

#include "device/device.h"
#include "hydro/problem.h"

namespace whorl::hydro {

/// `wanted` with the device's defaults for what it leaves open, but for the height of a band.
TileShape shape_for(const device::Properties& device, TileShape wanted);

device::BuildOptions march_options(const TileShape& shape);
device::BuildOptions frame_options(const TileShape& shape, const device::Properties& device);

/// For a `block` of the `whole` grid. If they `overlap` the halo's travel, the first needs none of
/// it, and may have no tiles.
std::vector<Tiling> cut_interior(Rect block, Rect whole, bool overlap, const TileShape& shape,
                                 const device::Properties& device, int resident_groups);
Frame cut_frame(Rect block, Rect whole, const TileShape& shape);
int count_of(const Frame& frame);

}  // namespace whorl::hydro
