#include "grains/model/bed.h"

#include <algorithm>
#include <cmath>

#include "core/pooled.h"
#include "device/capacity.h"
#include "grains/fault.h"

namespace whorl::grains {

namespace {

void note_class(Census& census, Groups groups, const Census::Class& one) {
    Census::Class& like = census.classes.try_emplace(groups, one).first->second;
    like = {std::min(like.least_radius, one.least_radius),
            std::min(like.least_mass, one.least_mass)};
}

}  // namespace

void Census::add(const Particle& particle) {
    note_class(*this, particle.groups, {particle.radius, particle.mass});
    sizes.add(particle.radius);
    top_speed = std::max(top_speed, std::sqrt(squared_norm(particle.velocity)));
}

void Census::merge(const Census& more) {
    for (const auto& [groups, like] : more.classes) note_class(*this, groups, like);
    sizes.merge(more.sizes);
    top_speed = std::max(top_speed, more.top_speed);
}

const Particles& Bed::view() {
    if (!host_) host_ = engine_->read();
    return *host_;
}

Particles& Bed::edit() {
    static_cast<void>(view());
    engine_is_current_ = is_as_run_left_it_ = false;
    census_.reset();
    return *host_;
}

void Bed::add(Particles more) {
    const std::int64_t last = last_id();
    if (last + ranks_->sum(std::ssize(more)) > largest_id)
        fault("an id may be {} at most", largest_id);
    auto id = static_cast<std::uint32_t>(last + ranks_->sum_before(std::ssize(more)));
    for (Particle& particle : more) particle.id = ++id;
    static_cast<void>(merge(std::move(more)));
}

std::uint32_t Bed::merge(Particles more) {
    Particles& all = edit();
    const bool follows =
        ranks_->is_alone() && !all.empty() && more.size() == 1 && more[0].id > all.back().id;
    if (all.empty()) {
        all = std::move(more);
    } else {
        all.insert(all.end(), more.begin(), more.end());
    }
    if (follows) return 0;  // A script may make its particles one by one.
    all = sorted_by_id(std::move(all), *ranks_);
    const auto twin = std::ranges::adjacent_find(all, {}, &Particle::id);
    return ranks_->reduce(twin == all.end() ? 0 : twin->id,
                          [](std::uint32_t a, std::uint32_t b) { return a != 0 ? a : b; });
}

std::optional<Particle> Bed::find(double id) {
    const Particles& own = view();
    const auto found =
        std::ranges::lower_bound(own, id, {}, [](const Particle& p) -> double { return p.id; });
    const bool is_here = found != own.end() && found->id == id;
    const Particle particle =
        ranks_->reduce(is_here ? *found : Particle(),
                       [](const Particle& a, const Particle& b) { return a.id != 0 ? a : b; });
    return particle.id != 0 ? std::optional(particle) : std::nullopt;
}

void Bed::keep(Archive& archive) {
    archive("census", census_);
    if (!archive.is_reading()) return;
    host_.reset();
    engine_is_current_ = is_as_run_left_it_ = true;
}

Engine& Bed::engine() {
    if (!engine_is_current_) engine_->write(*host_);
    engine_is_current_ = true;
    return *engine_;
}

Engine& Bed::hand_over() {
    static_cast<void>(census());
    Engine& current = engine();
    host_.reset();
    pair_touches_.reset();
    wall_touches_.reset();
    is_as_run_left_it_ = true;
    return current;
}

void Bed::insert_in_run(std::span<const Particle> particles) {
    hand_over().insert(particles);
    for (const Particle& particle : particles) census_->add(particle);
}

Particles Bed::midway(Groups group) {
    return engine().read_midway({{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}, {HUGE_VAL, HUGE_VAL, HUGE_VAL}},
                                group);
}

Particles Bed::midway(const Region& region, Groups group) {
    // The region decides about those on its surface.
    Territory bounds{};
    for (int axis = 0; axis < 3; ++axis) {
        const double low = region.bounds.low[axis];
        const double high = region.bounds.high[axis];
        bounds.low[axis] = low - 1e-12 * std::abs(low);
        bounds.high[axis] = std::nextafter(high + 1e-12 * std::abs(high), HUGE_VAL);
    }
    Particles near = engine().read_midway(bounds, group);
    std::erase_if(near, [&](const Particle& p) { return !region.contains(p.position); });
    return near;
}

void Bed::regroup_in_run(Particles particles) {
    if (ranks_->sum(particles.size()) > 0) hand_over().regroup(std::move(particles));
}

void Bed::foresee_joining(Groups group, Groups parent) {
    Census::Class least{endless, endless};
    for (const auto& [groups, like] : census().classes) {
        if ((groups & parent) == 0) continue;
        least = {std::min(least.least_radius, like.least_radius),
                 std::min(least.least_mass, like.least_mass)};
    }
    note_class(*census_, GROUP_ALL | parent | group, least);
}

void Bed::skip_run() {
    edit() = {};
    is_as_run_left_it_ = true;
}

std::span<const Touch> Bed::pair_touches() {
    if (!pair_touches_) pair_touches_ = engine_ ? engine_->pair_touches() : std::vector<Touch>();
    return *pair_touches_;
}

std::span<const Touch> Bed::wall_touches() {
    if (!wall_touches_) wall_touches_ = engine_ ? engine_->wall_touches() : std::vector<Touch>();
    return *wall_touches_;
}

double Bed::count(Groups group) {
    if (!host_) return engine_->totals(group).count;
    const auto is_member = [&](const Particle& p) { return p.is_in(group); };
    return static_cast<double>(ranks_->sum(
        group == GROUP_ALL ? std::ssize(*host_) : std::ranges::count_if(*host_, is_member)));
}

Extent Bed::extent() {
    if (!host_) {
        const Totals totals = engine_->totals(GROUP_ALL);
        return {totals.low, totals.high};
    }
    Extent extent{{HUGE_VAL, HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}};
    for (const Particle& particle : *host_) {
        extent = hull_of(extent, {particle.position, particle.position});
    }
    return ranks_->reduce(extent, [](const Extent& a, const Extent& b) { return hull_of(a, b); });
}

const Census& Bed::census() {
    if (!census_) {
        census_.emplace();
        for (const Particle& particle : view()) census_->add(particle);
        census_ = merge_over(*ranks_, *census_);
    }
    return *census_;
}

void check_room_for(double particles) {
    if (particles > neighbors::most_spheres) {
        fault("{:.0f} particles are too many; the limit is {}", particles, neighbors::most_spheres);
    }
    device::require_host_room(particles * sizeof(Particle),
                              fmt::format("a bed of {:.0f} particles", particles));
}

}  // namespace whorl::grains
