// How long the lists hold.
//
// A pair that is not listed was more than a skin apart. Against any linear flow, two grains
// approach no faster than their two speeds, plus the flow's rate of strain times their distance.
// Each step adds that bound, for the fastest grain, to the part of the skin that is used. A chute's
// grains are much slower against its shear than against its base, so its lists last several times
// as long as by displacements, and no grain has to remember where it was.
#pragma once

#include <span>

#include "grains/kernels/types.h"
#include "neighbors/sphere_grid.h"

namespace whorl::grains {

/// Of a few hundred grains.
struct Sample {
    std::span<const Quad> places, velocities;
};

/// It changes the speed of a run, never its result.
struct Margin {
    void keep(auto& archive) {
        archive("skin", skin)("flow", flow)("speed_per_unit", speed_per_unit)("strain", strain);
        archive("first_beat", first_beat)("plain_speed", plain_speed);
        archive("plain_rebuilds", plain_rebuilds);
    }

    double skin = 1;
    LinearFlow flow{};
    double speed_per_unit = 0;
    int strain = 0;
    Beat first_beat{};  ///< stands for the step before the lists' first
    /// The sample's greatest, without the flow. A flow that does worse has met a stray grain.
    double plain_speed = 0;
    int plain_rebuilds = 0;  ///< to come, before a flow is tried again
};

/// `beat` is the last one under the `last` margin. Pairs may hold together across a gap of `cling`.
Margin plan_margin(const Sample& sample, const Periods& periods, const neighbors::Sizes& sizes,
                   double dt, double cling, const Margin& last, const Beat& beat);

}  // namespace whorl::grains
