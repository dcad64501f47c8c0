// The fused step for the interior, where no wall can be felt: the state is read once and written
// once. A group marches up a strip. Each turn takes in one row and lets every stage advance one
// row, at its own lag behind the front. What it finds near a strip's edges is nonsense and is not
// written.
#include "device/dialect/dialect.h"

#if LANES == 1
#include "hydro/kernels/march_gpu.h"
#else
#include "hydro/kernels/march_cpu.h"
#endif

/// The tiles' peaks go after the `first_peak` that are there.
#define MARCH_KERNEL(name, first_axis)                                                      \
    KERNEL void name(Grid grid, Tiling tiling, GLOBAL const Clock* clock,                   \
                     GLOBAL const double* from, GLOBAL double* to, int first_peak,          \
                     GLOBAL Peak* peaks) {                                                  \
        GROUP_ARRAY(double, scratch, MARCH_SCRATCH);                                        \
        GROUP_ARRAY(Peak, item_peaks, GROUP_SIZE);                                          \
        if (clock->status != RUNNING) return;                                               \
        const Rect tile = tile_of(tiling, group_id());                                      \
        const Peak peak = march(grid, pace_of(clock), first_axis, tile, from, to, scratch); \
        store_group_peak(peak, item_peaks, peaks + first_peak + group_id());                \
    }

MARCH_KERNEL(march_xy, X_AXIS)
MARCH_KERNEL(march_yx, Y_AXIS)
