#ifndef WHORL_NEIGHBORS_KERNELS_SHARE_H
#define WHORL_NEIGHBORS_KERNELS_SHARE_H

#include "device/dialect/integers.h"
#include "neighbors/layout.h"

/// The item's share of `count` points, in a launch of `groups_for(count)`.
#define FOR_EACH_POINT(k, count)                                   \
    for (wide k = (wide)group_id() * POINTS_PER_GROUP + item_id(); \
         k < (count) && k < ((wide)group_id() + 1) * POINTS_PER_GROUP; k += GROUP_SIZE)

/// Adds the group's `own` counts to `total` in one operation, and returns where the item's begin.
FUNCTION uint reserve_together(LOCAL uint* shared, GLOBAL uint* total, uint own) {
    if (item_id() == 0) *shared = 0;
    sync_group();
    const uint within = fetch_add(shared, own);
    sync_group();
    if (item_id() == 0) *shared = fetch_add(total, *shared);
    sync_group();
    return *shared + within;
}

#endif
