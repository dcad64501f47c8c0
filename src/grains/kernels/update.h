// From the load of a grain's pairs to its next state.
#ifndef WHORL_GRAINS_KERNELS_UPDATE_H
#define WHORL_GRAINS_KERNELS_UPDATE_H

#include "grains/kernels/fixes.h"

/// A step says how much of the skin it has used. Starting a little below the last step's figure, it
/// hears only of the few grains that are faster.
FUNCTION uint least_closing(Beat before) { return before.closing - before.closing / 64; }

/// Whether the step may be taken. The first item of the launch notes it.
FUNCTION bool open_beat(const Stepping* step, GLOBAL Beat* beats, Beat before) {
    const int used = USED_AFTER(before, step->strain);
    const bool may = used <= WHOLE_SKIN && !(step->halts_on_loss && before.lost != 0);
    if (group_id() == 0 && item_id() == 0) {
        beats[step->beat].used = may ? used : HALTED;
        if (may) fetch_max(&beats[step->beat].closing, least_closing(before));
    }
    return may;
}

FUNCTION real flow_component(const LinearFlow* flow, int axis, Vector at) {
    const real along_x = fma(flow->gradient[axis][0], at.x, flow->at_origin[axis]);
    return fma(flow->gradient[axis][2], at.z, fma(flow->gradient[axis][1], at.y, along_x));
}

FUNCTION void note_speed(const Stepping* step, GLOBAL Beat* beat, Beat before, Grain grain) {
    const Vector flow = vector_of(flow_component(&step->flow, 0, grain.centre),
                                  flow_component(&step->flow, 1, grain.centre),
                                  flow_component(&step->flow, 2, grain.centre));
    const Vector against =
        minus(either(is_in(grain, step->moving), grain.velocity, no_vector()), flow);
    const real squared = is_in(grain, GROUP_ALL) ? dot_product(against, against) : splat(0.0);
    const double known = least_closing(before) * step->speed_per_unit;
    if (lane_flags(squared <= known * known) == (1U << LANES) - 1) return;

    const real units = smaller(square_root(squared) / step->speed_per_unit + 1, splat(BEYOND_SKIN));
    const uint closing = (uint)lane_max(squared < INFINITY ? units : splat(NOT_FINITE));
    if (closing > glance(&beat->closing)) fetch_max(&beat->closing, closing);
}

FUNCTION mask is_outside(const Stepping* step, int axis, real x) {
    return (x < step->low[axis]) | (x >= step->high[axis]);
}

/// Returns the coordinate within its period, or adds the grain to those that are `lost`.
FUNCTION real kept_in_box(const Stepping* step, GLOBAL SphereTag* tags, int axis, real x,
                          mask is_present, mask* lost) {
    const double period = step->periods.length[axis];
    if (period == 0) {
        *lost = *lost | (is_present & is_outside(step, axis, x));
        return x;
    }
    const mask below = is_present & (x < step->low[axis]);
    x = below ? x + period : x;
    const mask above = is_present & (x >= step->high[axis]);
    const real crossings = (above ? splat(1.0) : splat(0.0)) - (below ? splat(1.0) : splat(0.0));
    for (int k = 0; k < LANES; ++k) {
        if (lane(crossings, k) == 0) continue;
        tags[k].image[axis] = (short)(tags[k].image[axis] + (int)lane(crossings, k));
    }
    x = above ? larger(x - period, splat(step->low[axis])) : x;
    *lost = *lost | (is_present & is_outside(step, axis, x));  // it has leapt a whole period
    return x;
}

/// A lost grain stays where it was lost, in no group and absent.
FUNCTION void keep_in_box(const Stepping* step, GLOBAL SphereTag* tags, GLOBAL Beat* beat,
                          Grain* grain) {
    const Vector at = grain->centre;
    const mask is_present = is_in(*grain, GROUP_ALL);
    if (!any_lane(is_present & (is_outside(step, 0, at.x) | is_outside(step, 1, at.y) |
                                is_outside(step, 2, at.z)))) {
        return;
    }
    mask lost = lanes_below(0);
    grain->centre.x = kept_in_box(step, tags, 0, at.x, is_present, &lost);
    grain->centre.y = kept_in_box(step, tags, 1, at.y, is_present, &lost);
    grain->centre.z = kept_in_box(step, tags, 2, at.z, is_present, &lost);
    for (uint flags = lane_flags(lost); flags != 0; flags &= flags - 1) {
        fetch_max(&beat->lost, tags[lowest_one(flags)].id);
    }
    grain->radius = lost ? as_real(grain->marks | -1) : grain->radius;
    grain->marks = lost ? grain->marks & 0 : grain->marks;
}

/// Of a load, by mass and by moment of inertia; nothing for a grain that is not integrated.
FUNCTION Load accelerations(const Stepping* step, Grain grain, Load sum) {
    const real shape = is_in(grain, step->discs) ? splat(0.5) : splat(0.4);
    const real inertia = shape * grain.radius * grain.radius * grain.mass;
    const Load rates = {
        either(is_in(grain, step->moving), times(reciprocal(grain.mass), sum.force), no_vector()),
        either(is_in(grain, step->spinning), times(reciprocal(inertia), sum.torque), no_vector())};
    return rates;
}

FUNCTION void kick(Grain* grain, Load rates, double dt) {
    grain->velocity = plus_times(grain->velocity, splat(dt), rates.force);
    grain->spin = plus_times(grain->spin, splat(dt), rates.torque);
}

/// What a kernel is to do with the loads.
typedef struct {
    bool commits;  ///< it takes the step; else it changes nothing, and writes a report into `next`
    int report;
    Beat before;
} Errand;

FUNCTION void update_grain(const Stepping* step, Arrays arrays, Errand errand, uint i, Grain grain,
                           Load sum, real virial) {
    apply_fixes(step, arrays, i, errand.commits, &grain, &sum);
    const Load rates = accelerations(step, grain, sum);
    kick(&grain, rates, step->closing_kick);
    if (errand.commits) {
        kick(&grain, rates, step->opening_kick);
        note_speed(step, arrays.beats + step->beat, errand.before, grain);
        grain.centre =
            either(is_in(grain, step->moving),
                   plus_times(grain.centre, splat(step->drift_dt), grain.velocity), grain.centre);
        keep_in_box(step, arrays.tags + i, arrays.beats + step->beat, &grain);
    } else {
        grain.centre = errand.report == REPORT_TORQUE ? sum.torque : sum.force;
        grain.radius = virial;
    }
    store_grain(arrays.next, step->pitch, i, grain, step->streams);
}

#endif
