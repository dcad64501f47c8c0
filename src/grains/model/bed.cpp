#include "grains/model/bed.h"

#include <algorithm>
#include <cmath>

#include "device/capacity.h"
#include "grains/fault.h"
#include "grains/model/region.h"

namespace whorl::grains {

void Census::add(const Particle& particle) {
    Class& like =
        classes.try_emplace(particle.groups, Class{particle.radius, particle.mass}).first->second;
    like.least_radius = std::min(like.least_radius, particle.radius);
    like.least_mass = std::min(like.least_mass, particle.mass);
    sizes.add(particle.radius);
    top_speed = std::max(top_speed, std::sqrt(squared_norm(particle.velocity)));
}

const Particles& Bed::view() {
    if (!host_) host_ = engine_->read();
    return *host_;
}

Particles& Bed::edit() {
    static_cast<void>(view());
    engine_is_current_ = false;
    census_.reset();
    return *host_;
}

void Bed::add(Particles more) {
    Particles& all = edit();
    std::uint32_t id = all.empty() ? 0 : all.back().id;
    if (id + std::ssize(more) > largest_id) fault("an id may be {} at most", largest_id);
    for (Particle& particle : more) particle.id = ++id;
    if (all.empty()) {
        all = std::move(more);
    } else {
        all.insert(all.end(), more.begin(), more.end());
    }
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
    return current;
}

void Bed::insert_in_run(std::span<const Particle> particles) {
    hand_over().insert(particles);
    for (const Particle& particle : particles) census_->add(particle);
}

double Bed::count(Groups group) {
    if (!host_) return engine_->totals(group).count;
    if (group == GROUP_ALL) return static_cast<double>(host_->size());
    return static_cast<double>(
        std::ranges::count_if(*host_, [&](const Particle& p) { return p.is_in(group); }));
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
    return extent;
}

const Census& Bed::census() {
    if (!census_) {
        census_.emplace();
        for (const Particle& particle : view()) census_->add(particle);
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
