// Sums and extents over a group of grains, which do not depend on the order of the grains.
#include "device/kernels/orderless.h"
#include "grains/kernels/types.h"

FUNCTION GrainTotals no_totals() {
    GrainTotals totals;
    UNROLL for (int n = 0; n < SUM_KINDS; ++n) totals.sums[n] = empty_sum();
    totals.count = 0;
    UNROLL for (int axis = 0; axis < 3; ++axis) {
        totals.low[axis] = (double)INFINITY;
        totals.high[axis] = -(double)INFINITY;
    }
    return totals;
}

FUNCTION void widen(GrainTotals* totals, int axis, double low, double high) {
    totals->low[axis] = low < totals->low[axis] ? low : totals->low[axis];
    totals->high[axis] = high > totals->high[axis] ? high : totals->high[axis];
}

FUNCTION GrainTotals merged_totals(GrainTotals a, GrainTotals b) {
    UNROLL for (int n = 0; n < SUM_KINDS; ++n) a.sums[n] = merged_sums(a.sums[n], b.sums[n]);
    a.count += b.count;
    UNROLL for (int axis = 0; axis < 3; ++axis) widen(&a, axis, b.low[axis], b.high[axis]);
    return a;
}

FUNCTION double squared(Quad a) { return a.x * a.x + a.y * a.y + a.z * a.z; }

/// `moving` is the state itself, or if `is_report` what `inspect_grains` has made of it.
KERNEL void total_grains(wide count, wide pitch, uint group, int is_report,
                         GLOBAL const Quad* state, GLOBAL const Quad* moving,
                         GLOBAL GrainTotals* parts) {
    GROUP_ARRAY(GrainTotals, scratch, GROUP_SIZE);
    GrainTotals totals = no_totals();
    const wide end = count * (group_id() + 1) / group_count();
    for (wide i = count * group_id() / group_count() + item_id(); i < end; i += GROUP_SIZE) {
        GLOBAL const Quad* spin = moving + SPIN_PLANE * pitch + i;
        const uint groups = *(GLOBAL const uint*)&spin->w;
        if ((groups & group) == 0 || (groups & GROUP_ALL) == 0) continue;
        const Quad place = state[i];
        const Quad motion = moving[MOTION_PLANE * pitch + i];
        add_term(&totals.sums[SUM_MASS], motion.w);
        add_term(&totals.sums[SUM_MV2], squared(motion) * motion.w);
        add_term(&totals.sums[SUM_MR2W2], squared(*spin) * place.w * place.w * motion.w);
        if (is_report) add_term(&totals.sums[SUM_VIRIAL], moving[i].w);
        totals.count += 1;
        widen(&totals, 0, place.x, place.x);
        widen(&totals, 1, place.y, place.y);
        widen(&totals, 2, place.z, place.z);
    }
    FOLD_OVER_GROUP(totals, scratch, merged_totals)
    if (item_id() == 0) parts[group_id()] = totals;
}

/// As one group. The first part becomes the whole, and if it `concludes`, the first digit of each
/// sum its value.
KERNEL void total_parts(int count, int concludes, GLOBAL GrainTotals* parts) {
    GROUP_ARRAY(GrainTotals, scratch, GROUP_SIZE);
    GrainTotals totals = no_totals();
    for (int n = item_id(); n < count; n += GROUP_SIZE) totals = merged_totals(totals, parts[n]);
    FOLD_OVER_GROUP(totals, scratch, merged_totals)
    UNROLL for (int n = 0; n < SUM_KINDS; ++n) {
        if (concludes) totals.sums[n].digits[0] = value_of_sum(totals.sums[n]);
    }
    if (item_id() == 0) parts[0] = totals;
}
