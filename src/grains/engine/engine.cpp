#include "grains/engine/engine.h"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "core/pooled.h"
#include "device/capacity.h"
#include "grains/engine/by_id.h"

namespace whorl::grains {
namespace {

/// So many steps are launched before the host looks at their beats.
constexpr int longest_burst = 512;

/// So many grains tell how thick the lists' skin should be, and how to lay out their cells.
constexpr double sample_size = 256;

/// In the order of their ids, so that no slot or rank shows in a sum.
std::vector<Traveller> in_order(std::vector<Traveller> grains) {
    std::ranges::sort(grains, {}, [](const Traveller& grain) { return grain.tag.id; });
    return grains;
}

std::vector<Quad> places_of(std::span<const Traveller> grains) {
    std::vector<Quad> places;
    for (const Traveller& grain : grains) places.push_back(grain.planes[PLACE_PLANE]);
    return places;
}

}  // namespace

Mishap Engine::find_lost(std::int64_t step, std::uint32_t id) {
    const std::vector<SphereTag> tags = store_.tags.read(0, store_.count);
    const auto slot =
        static_cast<std::size_t>(std::ranges::find(tags, id, &SphereTag::id) - tags.begin());
    const std::vector<Quad> place = ranks_.pool(store_.now.read(slot, slot < tags.size() ? 1 : 0));
    return {step, id, xyz(place.at(0))};
}

/// The fastest grain, or of those with a NaN the first.
Mishap Engine::find_broken(const Particles& particles, std::int64_t step) {
    const auto badness = [](const Particle& particle) {
        const double size = squared_norm(particle.velocity) + squared_norm(particle.force);
        return std::pair(std::isnan(size) ? HUGE_VAL : size, -std::int64_t{particle.id});
    };
    Particles own;
    if (!particles.empty()) own = {std::ranges::max(particles, {}, badness)};
    const Particle worst = std::ranges::max(ranks_.pool(own), {}, badness);
    return {step, worst.id, worst.position};
}

Engine::Engine(device::Device& device, const grid::Partition& partition)
    : ranks_(*partition.ranks),
      store_(device),
      contacts_(device),
      scenery_(device),
      stepper_(device, {}),
      totaller_(device, ranks_),
      beats_(device, longest_burst),
      fixes_(device, 0),
      poses_(device, 0),
      touches_(device, 0) {
    store_.append({});
    if (!ranks_.is_alone()) borders_.emplace(device, partition);
}

void Engine::configure(const StepShape& shape) {
    shape_ = shape;
    stepper_ = Stepper(store_.device, shape_, features_to_build(features_));
}

void Engine::forget_reports() {
    report_.reset();
    totals_.clear();
}

void Engine::write(Particles& particles) {
    close_run();
    sizes_ = {};
    for (const Particle& particle : particles) sizes_.add(particle.radius);
    sizes_ = merge_over(ranks_, sizes_);
    population_ = ranks_.sum(particles.size());
    if (borders_) {
        borders_->write(store_, particles, coming_periods_);
    } else {
        store_.write(particles);
    }
    forget_reports();
}

void Engine::insert(std::span<const Particle> particles) {
    const std::int64_t first = ranks_.share_start(std::ssize(particles), ranks_.rank());
    store_.append(particles.subspan(
        first, ranks_.share_start(std::ssize(particles), ranks_.rank() + 1) - first));
    for (const Particle& particle : particles) sizes_.add(particle.radius);
    population_ += particles.size();
    has_unlisted_ = true;
    forget_reports();
}

void Engine::set_rules(Rules rules) {
    rules_ = std::move(rules);
    step_ = rules_.first_step;
    note_fixes();
    scenery_.set(rules_);
    const int built = features_to_build(std::exchange(features_, rules_.features(present_fixes_)));
    if (features_to_build(features_) == built) return;
    configure(shape_);
    lister_.reset();
}

void Engine::note_fixes() {
    present_fixes_ = rules_.fixes_at(step_);
    present_poses_ = rules_.poses_at(step_);
}

void Engine::open_run(Rules rules) {
    close_run();
    set_rules(std::move(rules));
    phase_ = Phase::opening;
    loss_.reset();
    breakdown_.reset();
    send_fixes(0);
    rebuild();
    clear_beats(1);
    rebuilds_ = 0;
    keep_all_springs();
}

void Engine::keep_all_springs() {
    rules_.keeps_pairs = true;
    rules_.kept_walls = ~0U;
}

void Engine::close_run() {
    if (phase_ == Phase::closed) return;
    renew_lists();
    clear_beats(1);
    Stepping step = stepping();
    step.opening_kick = step.drift_dt = 0;
    std::ranges::fill(step.low, -HUGE_VAL);
    std::ranges::fill(step.high, HUGE_VAL);
    launch(stepper_, stepper_.advance, step);
    std::swap(store_.now, store_.next);
    phase_ = Phase::closed;
    forget_reports();
}

Margin Engine::next_margin() {
    const double share = sample_size / static_cast<double>(std::max<std::size_t>(population_, 1));
    const std::vector<Traveller> sample =
        in_order(ranks_.pool(contacts_.pick(store_, no_land, share)));
    std::vector<Quad> velocities;
    velocities.reserve(sample.size());
    for (const Traveller& grain : sample)
        velocities.push_back((grain.tag.groups & rules_.moving) != 0 ? grain.planes[MOTION_PLANE]
                                                                     : Quad{});
    sampled_places_ = places_of(sample);
    return plan_margin({sampled_places_, velocities}, rules_.periods, sizes_, rules_.dt,
                       rules_.pair_cling(sizes_.largest_radius()), margin_, last_beat_);
}

void Engine::relist(std::vector<KeptSpring> springs, SlotMap slots) {
    contacts_.keep_springs(store_, rules_);
    const double reach = sizes_.longest_contact() + margin_.skin;
    if (borders_) {
        std::ranges::copy(borders_->migrate(store_, contacts_, rules_, reach, slots),
                          std::back_inserter(springs));
    }
    const auto count = static_cast<double>(std::max<std::size_t>(store_.count, 1));
    if (borders_ || sampled_places_.empty())
        sampled_places_ = places_of(contacts_.pick(store_, no_land, sample_size / count));
    const double share = borders_ ? count / static_cast<double>(population_ + 1) : 1;
    SphereGrid grid =
        neighbors::plan_grid(sizes_.scaled(share), sampled_places_, rules_.periods, margin_.skin);
    if (borders_) grid = neighbors::with_passive_first(grid, borders_->core(rules_, reach));
    contacts_.rebuild(store_, rules_, grid, with_slots(std::move(springs), slots));
    if (borders_) borders_->follow_sort(store_, contacts_);
}

void Engine::rebuild() {
    if (borders_) {
        borders_->take_ghosts(store_);
        borders_->balance(store_, rules_.periods);
    }
    margin_ = next_margin();
    relist();
    const std::size_t bytes = needed_bytes();
    const Listing own{store_.count - (borders_ ? borders_->ghost_count() : 0),
                      contacts_.lists.length(), bytes, bytes, bytes};
    listing_ = ranks_.reduce(own, [](const Listing& a, const Listing& b) {
        return Listing{a.grains + b.grains, a.entries + b.entries,
                       std::min(a.least_bytes, b.least_bytes), std::max(a.most_bytes, b.most_bytes),
                       a.all_bytes + b.all_bytes};
    });
    population_ = listing_.grains;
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
    if (!rules_.pair_laws.empty()) step.law = rules_.pair_laws.front();
    step.features = features_;
    step.types = rules_.types;
    step.triples = contacts_.pair_triples();
    step.frozen = rules_.frozen_groups();
    step.part = ALL_SLICES;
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
        const double reach = wraps ? 1.001 * sizes_.longest_contact() : -HUGE_VAL;
        step.inner_low[axis] = rules_.low[axis] + reach;
        step.inner_high[axis] = rules_.high[axis] - reach;
    }
    step.halts_on_loss = rules_.halts_on_loss ? 1 : 0;
    step.flow = margin_.flow;
    step.speed_per_unit = margin_.speed_per_unit;
    step.strain = margin_.strain;
    step.earlier = {last_beat_.used, last_beat_.closing, 0};
    return step;
}

template <class Kernel, class... More>
void Engine::launch(const Stepper& stepper, const Kernel& kernel, Stepping step, More&&... more) {
    const int groups = stepper.fit(step);
    neighbors::PairLists& lists = contacts_.lists;
    kernel(groups, step, store_.now, store_.next, lists.firsts(), lists.slices(), lists.crowded(),
           borders_ ? borders_->rim() : lists.crowded(), lists.entries(), contacts_.springs,
           contacts_.wall_springs, fixes_, store_.tags, beats_, scenery_.laws, scenery_.choices,
           poses_, scenery_.terms, scenery_.bodies, scenery_.facets, scenery_.cells, more...);
}

void Engine::clear_beats(int steps) { beats_.write(std::vector<Beat>(steps)); }

/// Those of the present step, and of so many more.
void Engine::send_fixes(int steps) {
    std::vector<ForceFix> table = present_fixes_;
    std::vector<Pose> poses = present_poses_;
    for (int ahead = 1; ahead <= steps; ++ahead) {
        std::ranges::copy(rules_.fixes_at(step_ + ahead), std::back_inserter(table));
        std::ranges::copy(rules_.poses_at(step_ + ahead), std::back_inserter(poses));
    }
    device::make_room(store_.device, fixes_, table.size(), "the fixes");
    fixes_.write(table);
    device::make_room(store_.device, poses_, poses.size(), "the fixes");
    poses_.write(poses);
}

void Engine::launch_step(Stepping step) {
    // The ghosts' next state comes from their owners.
    if (borders_) step.first = borders_->ghost_count() / SPHERE_PADDING * SPHERE_PADDING;
    if (borders_ && borders_->ghosts_take_time()) {
        Stepping inner = step;
        inner.part = INNER_SLICES;
        inner.crowded = 0;
        launch(stepper_, stepper_.advance, inner);
        step.part = RIM_SLICES;
    }
    if (borders_) borders_->take_ghosts(store_);
    launch(stepper_, stepper_.advance, step);
    std::swap(store_.now, store_.next);
    if (!borders_) return;
    borders_->post_beat(beats_);
    borders_->send_ghosts(store_, rules_, stepper_.streams(store_.count));
}

int Engine::take_burst(int steps) {
    if (!borders_) clear_beats(steps);
    if (rules_.fixes_vary) send_fixes(steps - 1);
    for (int beat = 0; beat < steps; ++beat) {
        Stepping step = stepping();
        step.beat = beat;
        if (rules_.fixes_vary) {
            step.first_fix = beat * step.fix_count;
            step.first_pose = beat * static_cast<int>(present_poses_.size());
        }
        launch_step(step);
        phase_ = Phase::stepping;
    }
    std::vector<Beat> beats =
        borders_ ? std::vector{borders_->agreed_beat()} : beats_.read(0, steps);
    const auto end = std::ranges::find(beats, HALTED, &Beat::used);
    const auto taken = static_cast<int>(end - beats.begin());
    if ((steps - taken) % 2 != 0) std::swap(store_.now, store_.next);
    last_beat_ = *(end - 1);

    const auto lossy = std::find_if(beats.begin(), end, [](const Beat& b) { return b.lost != 0; });
    if (last_beat_.closing >= NOT_FINITE) {
        breakdown_ = find_broken(store_.read(), step_ + taken - 1);
    } else if (lossy != end && !loss_) {
        loss_ = find_lost(step_ + (lossy - beats.begin()) + 1, lossy->lost);
    }
    step_ += taken;
    if (rules_.fixes_vary) {
        note_fixes();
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
        // Several ranks have to agree on each step's beat.
        const std::int64_t most = borders_ ? 1 : longest_burst;
        taken += take_burst(static_cast<int>(std::min({steps - taken, foreseen, most})));
    }
    if (borders_) borders_->take_ghosts(store_);
    return taken;
}

void Engine::try_step(const Stepper& stepper) { launch(stepper, stepper.advance, stepping()); }

void Engine::inspect(int report) {
    renew_lists();
    if (std::exchange(report_, report) == report) return;
    launch(stepper_, stepper_.inspect, stepping(), report);
}

std::vector<Touch> Engine::touches(TouchLister::Kernel TouchLister::*kernel) {
    if (phase_ == Phase::closed) return {};
    renew_lists();
    if (!lister_) lister_.emplace(store_.device, features_to_build(features_));
    Stepping step = stepping();
    step.crowded = 0;
    const std::size_t count = contacts_.collect(touches_, [&](std::uint32_t room, auto& counter) {
        launch(stepper_, (*lister_).*kernel, step, room, touches_, counter);
    });
    std::vector<Touch> all = touches_.read(0, count);
    if (!ranks_.is_alone())
        all = dealt_like(by_id(store_.read()), std::move(all), &Touch::id, ranks_);
    std::ranges::sort(all, {},
                      [](const Touch& one) { return std::tuple(one.id, one.other, one.point); });
    return all;
}

Particles Engine::by_id(Particles own) {
    for (Particle& particle : own) particle.home = ranks_.rank();
    return sorted_by_id(std::move(own), ranks_);
}

std::size_t Engine::touching_pairs() { return ranks_.sum(contacts_.count_pairs(store_)) / 2; }

std::size_t Engine::needed_bytes() const {
    constexpr std::size_t word = sizeof(std::uint32_t);
    const std::size_t per_grain = 2 * (GRAIN_PLANES * sizeof(Quad) + sizeof(SphereTag)) + 3 * word +
                                  rules_.wall_triples() * sizeof(Triple);
    return store_.count * per_grain +
           contacts_.lists.length() * (word + contacts_.pair_triples() * sizeof(Triple));
}

Particles Engine::read() {
    if (phase_ == Phase::closed) return by_id(store_.read());
    inspect(REPORT_FORCE_AND_VIRIAL);
    Particles particles = store_.read();
    store_.read_report(PLACE_PLANE, &Particle::force, particles);
    store_.read_report(MOTION_PLANE, &Particle::velocity, particles);
    store_.read_report(SPIN_PLANE, &Particle::spin, particles);
    inspect(REPORT_TORQUE);
    store_.read_report(PLACE_PLANE, &Particle::torque, particles);
    return by_id(std::move(particles));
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
