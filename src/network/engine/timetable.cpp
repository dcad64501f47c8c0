#include "network/engine/timetable.h"

#include <algorithm>
#include <cmath>

namespace whorl::network {

StepClock::StepClock(const RouterSettings& settings) : speedup_(settings.internal_speedup) {
    for (int cycle = 0; cycle <= longest_crossing(settings); ++cycle) plan_cycle();
}

int StepClock::longest_crossing(const RouterSettings& settings) {
    // A flit may wait for one batch, and each batch for a step at its start and at its end.
    const auto between_steps = static_cast<int>(std::ceil(1 / settings.internal_speedup)) + 1;
    return 2 * (settings.crossbar_delay + 2 * between_steps);
}

void StepClock::plan_cycle() {
    fraction_ += speedup_;
    const double steps = std::floor(fraction_);
    fraction_ -= steps;
    steps_before_.push_back(steps_before_.back() + static_cast<int>(steps));
}

void StepClock::end_cycle() {
    steps_before_.pop_front();
    plan_cycle();
}

int StepClock::cycles_until(std::int64_t step) const {
    int cycles = 0;
    while (steps_before_[cycles + 1] <= step) ++cycles;
    return cycles;
}

Timetable::Timetable(const RouterSettings& settings, const StepClock& clock, int routers, int ports)
    : clock_(clock),
      crossbar_delay_(settings.crossbar_delay),
      batches_(routers),
      flits_(ports),
      credits_(ports) {}

bool Timetable::is_needed(const RouterSettings& settings) {
    return settings.crossbar_delay > 1 || settings.output_speedup > 1 ||
           settings.internal_speedup != 1;
}

Timetable::Moment Timetable::cross(Batch& batch, Moment now) const {
    if (crossbar_delay_ == 0) return now;
    if (now.step < batch.first_step) return batch.end;
    batch.first_step = std::max(now.step, batch.end.step) + 1;
    const int due_in = clock_.cycles_until(batch.first_step) + crossbar_delay_ - 1;
    batch.end.step = std::max(batch.first_step, clock_.first_step(due_in));
    batch.end.cycle = now.cycle + clock_.cycles_until(batch.end.step);
    return batch.end;
}

Cycle Timetable::send_flit(int router, int port, Moment now) {
    const Moment crossed = cross(batches_[router], now);
    Departures& latest = flits_[port];
    const Moment departure{crossed.step, std::max(crossed.cycle, latest[0].cycle + 1)};
    if (latest[0].step != crossed.step) std::shift_right(latest.begin(), latest.end(), 1);
    latest[0] = departure;
    return departure.cycle;
}

Cycle Timetable::send_credit(int port, Moment now) {
    Moment& latest = credits_[port];
    if (latest.step != now.step) latest = {now.step, std::max(now.cycle, latest.cycle + 1)};
    return latest.cycle;
}

Cycle Timetable::output_queue(int port, Moment now) const {
    for (const Moment& batch : flits_[port]) {
        if (batch.step < now.step) return std::max<Cycle>(batch.cycle - now.cycle + 1, 0);
    }
    return 0;
}

}  // namespace whorl::network
