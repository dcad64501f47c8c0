// How a stage's work is shared out. No choice here changes a bit of the result.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "device/device.h"
#include "grid/volume.h"
#include "stencil/boundary.h"
#include "stencil/kernels/types.h"

namespace whorl::stencil {

enum class Strategy {
    usual,
    cached = STRATEGY_CACHED,
    staged = STRATEGY_STAGED,
    shared = STRATEGY_SHARED,
};

/// Zero stands for the device's default.
struct Shape {
    int width = 0, height = 0;  ///< of a brick; on a GPU, a group's items along x and y
    int depth = 0;              ///< the planes that an item marches through
    // The rest is for GPUs.
    int layers = 0;  ///< a group's items along z, each with a march of its own; only if cached
    int groups_per_unit = 0;
    int kept = 0;  ///< the values along z that wait in registers: from half the order to all of it
    Strategy strategy = Strategy::usual;
};

/// What a shape has to hold.
struct Load {
    VolumeLayout layout{};
    Precision precision = Precision::float64;
    int order = 6;
    /// The numbers that a point keeps alive at once, if they may be few.
    std::optional<int> live_values{};
    Sides late{};  ///< whose ghosts arrive during the stage
};

/// Whether it leaves a GPU registers to spare, and so waits for the memory.
bool is_light(const Load& load);

int group_size_of(const Shape& shape);
/// The most for which a multiprocessor has registers.
int items_per_unit(const Load& load);

/// Leaves only the depth open, which depends on how many groups the compiled kernel lets run.
Shape shape_for(const device::Properties& device, const Load& load, Shape wanted);

/// Whether the device can run the groups of a shape that has no open choices.
bool fits(const device::Properties& device, const Load& load, const Shape& shape);

device::BuildOptions options_for(const Load& load, const Shape& shape);

/// The first need no ghosts from another rank, and there may be none of those.
std::vector<Bricks> bricks_for(const device::Properties& device, const Load& load,
                               const Shape& shape, int resident_groups);

}  // namespace whorl::stencil
