// The three passes that make the shock viscosity. The last two march up columns, and take in each
// plane once for the seven points that it reaches.
#include "mhd/kernels/fields.h"

/// max(-div u, 0) into the state's own `slot`.
KERNEL void find_compression(VolumeLayout layout, Bricks bricks, Scales scales, int slot,
                             GLOBAL const StepClock* clock, GLOBAL Storage* state) {
    if (clock->halt != TICKING) return;
    const Brick brick = brick_of(bricks, group_id());
    for (int k = brick.z0; k < brick.z1; ++k) {
        FOR_EACH_FOOTING(n, brick) {
            const Footing at = footing_of(brick, n);
            GLOBAL scalar* centre = WRITABLE(state) + offset_of(layout, 0, at.i, at.j, k);
            Point point;
            read_gradients(&point, VELOCITY, centre + VELOCITY * layout.pitch, layout, &scales);
            store(centre + slot * layout.pitch, larger(splat(0), -divergence(&point, VELOCITY)));
        }
    }
}

/// What a plane gives to the points 0, 1, 2 and 3 planes away.
typedef struct {
    real to[REACH + 1];
} Gifts;

/// `most` and the values whose squared distance is above `beyond` and up to `within`.
FUNCTION real with_annulus(real most, GLOBAL const scalar* centre, int row, int beyond,
                           int within) {
    UNROLL for (int j = -REACH; j <= REACH; ++j) {
        UNROLL for (int i = -REACH; i <= REACH; ++i) {
            if (i * i + j * j > beyond && i * i + j * j <= within)
                most = larger(most, load(centre + j * row + i));
        }
    }
    return most;
}

/// The maxima over the discs that a plane cuts from balls of radius 3.
FUNCTION Gifts disc_maxima(GLOBAL const scalar* centre, int row) {
    Gifts discs;
    discs.to[3] = load(centre);
    discs.to[2] = with_annulus(discs.to[3], centre, row, 0, 9 - 4);
    discs.to[1] = with_annulus(discs.to[2], centre, row, 9 - 4, 9 - 1);
    discs.to[0] = with_annulus(discs.to[1], centre, row, 9 - 1, 9);
    return discs;
}

/// The weights are (1, 9, 45, 70, 45, 9, 1) along each axis.
FUNCTION real smoothed(const Line* line) {
    const Arms even = even_part(line);
    const real rest = fma(SCALAR(70), line->at[REACH], even.at[2]);
    return fma(SCALAR(45), even.at[0], fma(SCALAR(9), even.at[1], rest));
}

FUNCTION Gifts weighted_means(GLOBAL const scalar* centre, int row, scalar factor) {
    Line rows;
    UNROLL for (int j = -REACH; j <= REACH; ++j) {
        const Line line = line_through(centre + j * row, 1);
        rows.at[REACH + j] = smoothed(&line);
    }
    const real mean = factor * smoothed(&rows);
    const Gifts gifts = {{70 * mean, 45 * mean, 9 * mean, mean}};
    return gifts;
}

/// Gathers the planes' gifts along each column: their weighted sum if `smooths`, else their
/// maximum.
FUNCTION void gather(VolumeLayout layout, Brick brick, bool smooths, scalar factor,
                     GLOBAL const scalar* from, GLOBAL scalar* to) {
    const int row = (int)stride_of(layout, 1);
    FOR_EACH_FOOTING(n, brick) {
        const Footing at = footing_of(brick, n);
        Line open;  // the points from three behind the plane to three ahead
        UNROLL for (int m = 0; m <= 2 * REACH; ++m) open.at[m] = splat(0);
        for (int k = brick.z0 - REACH; k < brick.z1 + REACH; ++k) {
            const wide offset = offset_of(layout, 0, at.i, at.j, k);
            const Gifts gifts = smooths ? weighted_means(from + offset, row, factor)
                                        : disc_maxima(from + offset, row);
            UNROLL for (int m = 0; m < 2 * REACH; ++m) {
                const real gift = gifts.to[greatest(m - REACH, REACH - m)];
                open.at[m] = smooths ? open.at[m + 1] + gift : larger(open.at[m + 1], gift);
            }
            open.at[2 * REACH] = gifts.to[REACH];
            if (k >= brick.z0 + REACH)
                store(to + offset - REACH * stride_of(layout, 2), open.at[0]);
        }
    }
}

/// The greatest value within a distance of 3.
KERNEL void widen_compression(VolumeLayout layout, Bricks bricks, int slot,
                              GLOBAL const StepClock* clock, GLOBAL const Storage* from,
                              GLOBAL Storage* to) {
    if (clock->halt != TICKING) return;
    const int start = slot * layout.pitch;
    gather(layout, brick_of(bricks, group_id()), false, 1, READABLE(from) + start,
           WRITABLE(to) + start);
}

/// `area` is the square of the least spacing.
KERNEL void smooth_compression(VolumeLayout layout, Bricks bricks, int slot, double area,
                               GLOBAL const StepClock* clock, GLOBAL const Storage* from,
                               GLOBAL Storage* to) {
    if (clock->halt != TICKING) return;
    const int start = slot * layout.pitch;
    gather(layout, brick_of(bricks, group_id()), true, SCALAR(area / (180 * 180 * 180)),
           READABLE(from) + start, WRITABLE(to) + start);
}
