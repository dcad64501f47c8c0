#include "stencil/stepper.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <utility>

#include "device/capacity.h"
#include "grid/tray.h"

namespace whorl::stencil {
namespace {

constexpr std::size_t most_measures = 4;

const VolumeLayout& fitting(const device::Device& device, const Load& load) {
    std::vector<int> points(std::begin(load.layout.points), std::end(load.layout.points));
    std::erase(points, 1);
    const double bytes = grid::Volume::bytes_for(load.layout, load.precision);
    device::require_room(device, {bytes, bytes},
                         fmt::format("a grid of {}", fmt::join(points, " x ")));
    return load.layout;
}

}  // namespace

std::vector<double> greatest_measures(std::span<const double> of_groups, int measures) {
    std::vector<double> most(measures, -never);
    for (std::size_t n = 0; n < of_groups.size(); ++n)
        most[n % measures] = std::max(most[n % measures], of_groups[n]);
    return most;
}

grid::Routine routine_of(const Box& box, const Load& load,
                         const std::vector<std::vector<int>>& passes) {
    grid::Routine routine{halo_rule_of(box, load.layout),
                          {},
                          1,
                          2 * grid::Volume::bytes_for(load.layout, load.precision)};
    for (const std::vector<int>& rounds : passes) {
        for (const int slots : rounds)
            routine.rounds.push_back({slots * grid::bytes_of(load.precision), false});
        routine.rounds.back().is_overlapped = true;
    }
    return routine;
}

Stepper::Stepper(device::Device& device, const Box& box, const Load& load, int evolved,
                 const grid::Partition& partition)
    : ranks(*partition.ranks),
      state(device, fitting(device, load), load.precision),
      spare(device, load.layout, load.precision),
      ghosts(device, state, box, partition),
      clock(device, 1),
      evolved_{0, evolved},
      agreed_(grid::tray<double>(device, ranks, most_measures)) {
    land_on(never);
}

void Stepper::launch_stages(const Pass& pass) {
    for (const StageWeights& weights : stages) {
        ghosts.begin(clock, evolved_, state, weights.memory == 0 ? nullptr : &spare);
        pass(weights);
        std::swap(state, spare);
    }
}

void Stepper::launch_survey(const Pass& pass) {
    ghosts.begin(clock, evolved_, state);
    pass(survey);
}

const device::Buffer<double>& Stepper::agree_on(const std::vector<double>& maxima) {
    using Maxima = std::array<double, most_measures>;
    Maxima own{};
    for (std::size_t n = 0; n < maxima.size(); ++n) own.at(n) = maxima[n];
    agreed_.write(ranks.reduce(own, [](Maxima a, const Maxima& b) {
        for (std::size_t n = 0; n < a.size(); ++n) a[n] = std::max(a[n], b[n]);
        return a;
    }));
    return agreed_;
}

void Stepper::start(const std::function<void()>& launch) {
    wind_clock();
    launch();
    note(clock.read(0, 1).front());
}

int Stepper::advance(int steps, const std::function<void(int)>& launch) {
    if (now_.health != Health::sound || steps < 1) return 0;
    wind_clock();
    int launched = 0;
    while (launched < steps) {
        launch(launched++);
        // After a halt the ranks' halos still travel, in vain.
        if (!ranks.is_alone() && launched % 8 == 0 && clock.read(0, 1).front().halt != TICKING)
            break;
    }
    note(clock.read(0, 1).front());
    // The steps after a halt did nothing, but each swapped the volumes thrice.
    if ((launched - reading_.steps) % 2 == 1) std::swap(state, spare);
    return reading_.steps;
}

void Stepper::fill_ghosts(grid::Volume& volume) {
    wind_clock();
    ghosts.begin(clock, evolved_, volume, nullptr, false);
    ghosts.finish();
}

void Stepper::keep(Archive& archive) {
    archive("step", now_.step)("time", reading_.time)("dt", reading_.dt)("kick", reading_.kick);
    archive("last_dt", reading_.last_dt)("shortest_dt", reading_.shortest_dt);
    archive("halt", reading_.halt);
    if (!archive.is_reading()) return;
    reading_.steps = 0;
    note(reading_);
}

void Stepper::wind_clock() {
    StepClock wound = reading_;
    wound.halt = TICKING;
    wound.steps = 0;
    clock.write({&wound, 1});
}

void Stepper::note(const StepClock& reading) {
    reading_ = reading;
    now_ = {now_.step + reading_.steps, reading_.time, reading_.last_dt, reading_.dt,
            reading_.shortest_dt / COLLAPSE_FACTOR};
    if (reading_.halt == HALT_NOT_FINITE) now_.health = Health::not_finite;
    if (reading_.halt == HALT_COLLAPSED) now_.health = Health::collapsed;
}

}  // namespace whorl::stencil
