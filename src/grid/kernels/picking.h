// How a kernel visits its Picks.
#ifndef WHORL_GRID_KERNELS_PICKING_H
#define WHORL_GRID_KERNELS_PICKING_H

#include "device/dialect/dialect.h"
#include "grid/picks.h"

/// Writes `value`, an expression of `place`, for each of the group's picks. A group takes whole
/// rows, so that a CPU divides only once for each.
#define PICK_EACH(picks, place, value, to)                                    \
    for (int row = group_id(); row < (picks).counts[1] * (picks).counts[2];   \
         row += group_count()) {                                              \
        const wide start = (wide)(picks).first +                              \
                           row % (picks).counts[1] * (wide)(picks).steps[1] + \
                           row / (picks).counts[1] * (wide)(picks).steps[2];  \
        for (int i = item_id(); i < (picks).counts[0]; i += GROUP_SIZE) {     \
            const wide place = start + i * (wide)(picks).steps[0];            \
            (to)[row * (picks).counts[0] + i] = (float)(value);               \
        }                                                                     \
    }

#endif
