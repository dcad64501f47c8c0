#include "grains/engine/engine.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "device/capacity.h"

namespace whorl::grains {
namespace {

/// So many steps are launched before the host looks at their beats.
constexpr int longest_burst = 512;

Mishap find_lost(const Store& store, std::int64_t step, std::uint32_t id) {
    const std::vector<SphereTag> tags = store.tags.read(0, store.count);
    const auto slot =
        static_cast<std::size_t>(std::ranges::find(tags, id, &SphereTag::id) - tags.begin());
    return {step, id, xyz(store.now.read(slot, 1).front())};
}

/// The fastest grain, or of those with a NaN the first.
Mishap find_broken(const Particles& particles, std::int64_t step) {
    const Particle worst = std::ranges::max(particles, {}, [](const Particle& particle) {
        const double size = squared_norm(particle.velocity) + squared_norm(particle.force);
        return std::isnan(size) ? HUGE_VAL : size;
    });
    return {step, worst.id, worst.position};
}

}  // namespace

Engine::Engine(device::Device& device)
    : store_(device),
      contacts_(device),
      stepper_(device, {}),
      totaller_(device),
      beats_(device, longest_burst + 1),
      fixes_(device, 0) {
    store_.append({});
}

void Engine::forget_reports() {
    report_.reset();
    totals_.clear();
}

void Engine::write(Particles& particles) {
    close_run();
    store_.write(particles);
    forget_reports();
}

void Engine::insert(std::span<const Particle> particles) {
    store_.append(particles);
    has_unlisted_ = true;
    forget_reports();
}

void Engine::open_run(Rules rules) {
    close_run();
    rules_ = std::move(rules);
    phase_ = Phase::opening;
    step_ = rules_.first_step;
    loss_.reset();
    breakdown_.reset();
    present_fixes_ = rules_.fixes_at(step_);
    send_fixes(0);
    rebuild();
    send_beats(1);
    rebuilds_ = 0;
    rules_.keeps_pairs = true;
    rules_.kept_walls = (1U << rules_.wall_slots) - 1;
}

void Engine::close_run() {
    if (phase_ == Phase::closed) return;
    renew_lists();
    send_beats(1);
    Stepping step = stepping();
    step.opening_kick = step.drift_dt = 0;
    std::ranges::fill(step.low, -HUGE_VAL);
    std::ranges::fill(step.high, HUGE_VAL);
    launch(stepper_, stepper_.advance, step);
    std::swap(store_.now, store_.next);
    phase_ = Phase::closed;
    forget_reports();
}

void Engine::rebuild() {
    margin_ = contacts_.rebuild(store_, rules_, margin_, last_beat_);
    last_beat_ = margin_.first_beat;
    has_unlisted_ = false;
    ++rebuilds_;
    forget_reports();
}

void Engine::renew_lists() {
    if (has_unlisted_ || USED_AFTER(last_beat_, margin_.strain) > WHOLE_SKIN) rebuild();
}

Stepping Engine::stepping() const {
    const bool opens = phase_ == Phase::opening;
    Stepping step{};
    step.count = static_cast<unsigned>(neighbors::padded(store_.count));
    step.pitch = static_cast<unsigned>(store_.pitch);
    step.wall_pitch = static_cast<unsigned>(contacts_.wall_pitch);
    step.slice_bits = contacts_.lists.slice_bits();
    step.crowded = contacts_.lists.crowded_count();
    step.is_loose = contacts_.carried_springs < store_.count ? 1 : 0;
    step.law = rules_.law.value_or(ContactLaw{});
    step.frozen = rules_.frozen;
    step.moving = rules_.moving;
    step.spinning = rules_.spinning;
    step.discs = rules_.discs;
    step.fix_count = static_cast<int>(present_fixes_.size());
    step.spring_dt = opens ? 0 : rules_.dt;
    step.closing_kick = opens ? 0 : rules_.dt / 2;
    step.opening_kick = rules_.dt / 2;
    step.drift_dt = rules_.dt;
    step.periods = rules_.periods;
    std::ranges::copy(rules_.low, step.low);
    std::ranges::copy(rules_.high, step.high);
    for (int axis = 0; axis < 3; ++axis) {
        const bool wraps = rules_.periods.length[axis] > 0;
        const double reach = wraps ? 1.001 * store_.sizes.longest_contact() : -HUGE_VAL;
        step.inner_low[axis] = rules_.low[axis] + reach;
        step.inner_high[axis] = rules_.high[axis] - reach;
    }
    step.halts_on_loss = rules_.halts_on_loss ? 1 : 0;
    step.flow = margin_.flow;
    step.speed_per_unit = margin_.speed_per_unit;
    step.strain = margin_.strain;
    step.beat = 1;
    return step;
}

template <class Kernel, class... More>
void Engine::launch(const Stepper& stepper, const Kernel& kernel, Stepping step, More... more) {
    const int groups = stepper.fit(step);
    neighbors::PairLists& lists = contacts_.lists;
    kernel(groups, step, store_.now, store_.next, lists.firsts(), lists.slices(), lists.crowded(),
           lists.entries(), contacts_.springs, contacts_.wall_springs, fixes_, store_.tags, beats_,
           more...);
}

void Engine::send_beats(int steps) {
    std::vector<Beat> beats(steps + 1);
    beats.front() = {last_beat_.used, last_beat_.closing, 0};
    beats_.write(beats);
}

/// Those of the present step, and of so many more.
void Engine::send_fixes(int steps) {
    std::vector<ForceFix> table = present_fixes_;
    for (int ahead = 1; ahead <= steps; ++ahead) {
        std::ranges::copy(rules_.fixes_at(step_ + ahead), std::back_inserter(table));
    }
    device::make_room(store_.device, fixes_, table.size(), "the fixes");
    fixes_.write(table);
}

int Engine::take_burst(int steps) {
    send_beats(steps);
    if (rules_.fixes_vary) send_fixes(steps - 1);
    for (int beat = 1; beat <= steps; ++beat) {
        Stepping step = stepping();
        step.beat = beat;
        if (rules_.fixes_vary) step.first_fix = (beat - 1) * step.fix_count;
        launch(stepper_, stepper_.advance, step);
        std::swap(store_.now, store_.next);
        phase_ = Phase::stepping;
    }
    const std::vector<Beat> beats = beats_.read(1, steps);
    const auto end = std::ranges::find(beats, HALTED, &Beat::used);
    const auto taken = static_cast<int>(end - beats.begin());
    if ((steps - taken) % 2 != 0) std::swap(store_.now, store_.next);
    last_beat_ = *(end - 1);

    const auto lossy = std::find_if(beats.begin(), end, [](const Beat& b) { return b.lost != 0; });
    if (last_beat_.closing >= NOT_FINITE) {
        breakdown_ = find_broken(store_.read(), step_ + taken - 1);
    } else if (lossy != end && !loss_) {
        loss_ = find_lost(store_, step_ + (lossy - beats.begin()) + 1, lossy->lost);
    }
    step_ += taken;
    if (rules_.fixes_vary) {
        present_fixes_ = rules_.fixes_at(step_);
        send_fixes(0);
    }
    forget_reports();
    return taken;
}

std::int64_t Engine::advance(std::int64_t steps) {
    std::int64_t taken = 0;
    while (taken < steps && !breakdown_ && !(loss_ && rules_.halts_on_loss)) {
        renew_lists();
        // The launches after the lists have run out do nothing, but take their time.
        const std::int64_t left = WHOLE_SKIN - USED_AFTER(last_beat_, margin_.strain);
        const std::int64_t foreseen =
            left / (std::int64_t{last_beat_.closing} + margin_.strain) + 2;
        taken += take_burst(
            static_cast<int>(std::min({steps - taken, foreseen, std::int64_t{longest_burst}})));
    }
    return taken;
}

void Engine::try_step(const Stepper& stepper) { launch(stepper, stepper.advance, stepping()); }

void Engine::inspect(int report) {
    renew_lists();
    if (std::exchange(report_, report) == report) return;
    launch(stepper_, stepper_.inspect, stepping(), report);
}

Particles Engine::read() {
    if (phase_ == Phase::closed) return store_.read();
    inspect(REPORT_FORCE_AND_VIRIAL);
    Particles particles = store_.read();
    store_.read_report(PLACE_PLANE, &Particle::force, particles);
    store_.read_report(MOTION_PLANE, &Particle::velocity, particles);
    store_.read_report(SPIN_PLANE, &Particle::spin, particles);
    inspect(REPORT_TORQUE);
    store_.read_report(PLACE_PLANE, &Particle::torque, particles);
    return particles;
}

Sprites Engine::sprites(const SpriteRequest& request) {
    if (!sprite_picker_) sprite_picker_.emplace(store_.device);
    if (const auto report = SpritePicker::report_for(request.quantity)) inspect(*report);
    return (*sprite_picker_)(store_, request);
}

void Engine::check_forces() {
    const Totals all = totals(GROUP_ALL);
    if (!std::isfinite(all.mv2 + all.mr2w2 + all.virial)) breakdown_ = find_broken(read(), step_);
}

Totals Engine::totals(Groups group) {
    if (totals_.contains(group)) return totals_[group];
    if (phase_ != Phase::closed) inspect(REPORT_FORCE_AND_VIRIAL);
    return totals_[group] = totaller_(store_, group, phase_ != Phase::closed);
}

}  // namespace whorl::grains
