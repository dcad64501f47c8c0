// Finding the cell that limits the time step. The answer does not depend on the order of search.
#ifndef WHORL_HYDRO_KERNELS_PEAK_H
#define WHORL_HYDRO_KERNELS_PEAK_H

#include "device/dialect/dialect.h"
#include "hydro/kernels/types.h"

FUNCTION Peak no_peak() {
    const Peak none = {-1.0, 0, 0};
    return none;
}

FUNCTION Peak peak_at(double rate, int i, int j) {
    const Peak peak = {rate < INFINITY ? rate : INFINITY, i, j};
    return peak;
}

FUNCTION Peak higher(Peak a, Peak b) { return PEAK_OUTRANKS(a, b) ? a : b; }

/// Like `higher` for the cells from (i, j) up to column `end`, but only for an item that visits
/// its cells by rows: a tie then needs no look.
FUNCTION void raise_peak(Peak* peak, real rate, int i, int j, int end) {
    if (!any_lane(!(rate <= peak->rate))) return;
    for (int k = 0; k < LANES; ++k) {
        const Peak cell = peak_at(lane(rate, k), i + k, j);
        if (cell.i < end && cell.rate > peak->rate) *peak = cell;
    }
}

/// The highest of all items' peaks, valid in item 0. `scratch` holds GROUP_SIZE peaks.
FUNCTION Peak group_peak(Peak peak, LOCAL Peak* scratch) {
    FOLD_OVER_GROUP(peak, scratch, higher)
    return peak;
}

FUNCTION void store_group_peak(Peak peak, LOCAL Peak* scratch, GLOBAL Peak* target) {
    const Peak highest = group_peak(peak, scratch);
    if (item_id() == 0) *target = highest;
}

#endif
