#ifndef WHORL_NEIGHBORS_KERNELS_SHARE_H
#define WHORL_NEIGHBORS_KERNELS_SHARE_H

#include "device/dialect/integers.h"
#include "neighbors/layout.h"

/// The item's share of `count` points, in a launch of `groups_for(count)`.
#define FOR_EACH_POINT(k, count)                                   \
    for (wide k = (wide)group_id() * POINTS_PER_GROUP + item_id(); \
         k < (count) && k < ((wide)group_id() + 1) * POINTS_PER_GROUP; k += GROUP_SIZE)

#endif
