// What is only looked at: B, and the ranges of a row of the time series. The rounding of their
// sums may depend on the device.
#ifndef WHORL_MHD_KERNELS_DIAGNOSTICS_H
#define WHORL_MHD_KERNELS_DIAGNOSTICS_H

#include "grid/kernels/picking.h"
#include "mhd/kernels/model.h"
#include "stencil/kernels/maxima.h"

/// `centre` is the point in the first slot.
FUNCTION Vector magnetic_field(const Model* model, GLOBAL const scalar* centre, VolumeLayout layout,
                               const Scales* scales) {
    if (!has(model, WITH_MAGNETIC)) return vector(splat(0), splat(0), splat(0));
    Point point;
    read_gradients(&point, POTENTIAL, centre + slot_of(model, POTENTIAL) * layout.pitch, layout,
                   scales);
    return curl(&point, POTENTIAL);
}

/// One component of B into `to`, whose first plane is the first of the bricks.
KERNEL void find_magnetic_field(VolumeLayout layout, Bricks bricks, Scales scales, Model model,
                                int axis, GLOBAL const Storage* from, VolumeLayout to_layout,
                                GLOBAL Storage* to) {
    const Brick brick = brick_of(bricks, group_id());
    for (int k = brick.z0; k < brick.z1; ++k) {
        FOR_EACH_FOOTING(n, brick) {
            const Footing at = footing_of(brick, n);
            real field[3];
            put_vector(field,
                       magnetic_field(&model, READABLE(from) + offset_of(layout, 0, at.i, at.j, k),
                                      layout, &scales));
            store(WRITABLE(to) + offset_of(to_layout, 0, at.i, at.j, k - bricks.whole.z0),
                  field[axis]);
        }
    }
}

FUNCTION scalar first_lane_of(Vector all, int axis) {
    real parts[3];
    put_vector(parts, all);
    return lane(parts[axis], 0);
}

KERNEL void sample_magnetic_field(VolumeLayout layout, Picks picks, Scales scales, Model model,
                                  int axis, GLOBAL const Storage* from, GLOBAL float* to){
    PICK_EACH(picks, place,
              first_lane_of(magnetic_field(&model, READABLE(from) + place, layout, &scales), axis),
              to)}

/// B and the shock viscosity come from `earlier`.
FUNCTION
    void read_tallied(const Model* model, GLOBAL const scalar* now, GLOBAL const scalar* earlier,
                      VolumeLayout layout, const Scales* scales, real* values) {
    UNROLL for (int f = 0; f < FIELD_COUNT; ++f) {
        GLOBAL const scalar* source = f == SHOCK ? earlier : now;
        values[f] =
            is_stored(model, f) ? load(source + slot_of(model, f) * layout.pitch) : splat(0);
    }
    const Vector u = vector(values[VELOCITY], values[VELOCITY + 1], values[VELOCITY + 2]);
    const Vector field = magnetic_field(model, earlier, layout, scales);
    put_vector(values + TALLY_B, field);
    values[TALLY_SPEED] = square_root(inner(u, u));
    values[TALLY_STRENGTH] = square_root(inner(field, field));
    values[TALLY_ALFVEN] = values[TALLY_STRENGTH] * exponential(SCALAR(-0.5) * values[LNRHO]);
}

FUNCTION Tally merged(Tally a, Tally b) {
    const Tally both = {-greater(-a.min, -b.min), greater(a.max, b.max), a.squares + b.squares};
    return both;
}

/// Each group leaves TALLIES of them.
KERNEL void tally_bricks(VolumeLayout layout, Bricks bricks, Scales scales, Model model,
                         GLOBAL const Storage* state, GLOBAL const Storage* earlier,
                         GLOBAL Tally* tallies) {
    GROUP_ARRAY(Tally, scratch, GROUP_SIZE);
    real low[TALLIES];
    real high[TALLIES];
    real squares[TALLIES];
    UNROLL for (int t = 0; t < TALLIES; ++t) {
        low[t] = splat(SCALAR(INFINITY));
        high[t] = -low[t];
        squares[t] = splat(0);
    }
    const Brick brick = brick_of(bricks, group_id());
    for (int k = brick.z0; k < brick.z1; ++k) {
        FOR_EACH_FOOTING(n, brick) {
            const Footing at = footing_of(brick, n);
            const wide offset = offset_of(layout, 0, at.i, at.j, k);
            const mask inside = lanes_below(brick.x1 - at.i);
            real values[TALLIES];
            read_tallied(&model, READABLE(state) + offset, READABLE(earlier) + offset, layout,
                         &scales, values);
            UNROLL for (int t = 0; t < TALLIES; ++t) {
                low[t] = inside ? smaller(low[t], values[t]) : low[t];
                high[t] = inside ? larger(high[t], values[t]) : high[t];
                squares[t] = inside ? fma(values[t], values[t], squares[t]) : squares[t];
            }
        }
    }
    for (int t = 0; t < TALLIES; ++t) {
        Tally tally = {-lane_max(-low[t]), lane_max(high[t]), lane_sum(squares[t])};
        FOLD_OVER_GROUP(tally, scratch, merged)
        if (item_id() == 0) tallies[group_id() * TALLIES + t] = tally;
    }
}

#endif
