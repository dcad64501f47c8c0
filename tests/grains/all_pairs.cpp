#include "grains/all_pairs.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

namespace whorl::grains::test {
namespace {

using Springs = std::map<std::pair<std::size_t, std::size_t>, Triple>;

Triple operator+(const Triple& a, const Triple& b) {
    return {a[0] + b[0], a[1] + b[1], a[2] + b[2]};
}
Triple operator*(double factor, const Triple& a) {
    return {factor * a[0], factor * a[1], factor * a[2]};
}
Triple operator-(const Triple& a, const Triple& b) { return a + -1 * b; }
Triple cross(const Triple& a, const Triple& b) {
    return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

/// Adds the loads, and returns the new spring.
Triple collide(const ContactLaw& law, double dt, const Triple& offset, Triple spring, Particle& a,
               Particle& b) {
    const Triple normal = 1 / norm(offset) * offset;
    const double overlap = a.radius + b.radius - norm(offset);
    const double mass = a.mass * b.mass / (a.mass + b.mass);
    const Triple velocity = a.velocity - b.velocity;
    const Triple slip = velocity - dot(velocity, normal) * normal +
                        cross(normal, a.radius * a.spin + b.radius * b.spin);
    const double scale = law.normal == NORMAL_HERTZ
                             ? std::sqrt(overlap * a.radius * b.radius / (a.radius + b.radius))
                             : 1;
    double pushing = scale * (law.kn * overlap - mass * law.gamma_n * dot(velocity, normal));
    if (law.damping == DAMPING_NEVER_PULLS) pushing = std::max(pushing, 0.0);

    const bool has_spring = law.tangential == TANGENTIAL_SPRING;
    if (has_spring) spring = spring + dt * slip;
    const bool is_slack = has_spring && norm(spring) == 0;
    spring = spring - dot(spring, normal) * normal;
    Triple shear = -scale * (law.kt * spring + mass * law.gamma_t * slip);
    if (const double share = law.friction * std::abs(pushing) / norm(shear); share < 1) {
        const Triple lag = mass * law.gamma_t / law.kt * slip;
        if (has_spring && !is_slack) spring = share * (spring + lag) - lag;
        shear = (is_slack ? 0 : share) * shear;
    }

    a.force = a.force + pushing * normal + shear;
    b.force = b.force - pushing * normal - shear;
    a.torque = a.torque - a.radius * cross(normal, shear);
    b.torque = b.torque - b.radius * cross(normal, shear);
    return spring;
}

Springs find_loads(Particles& particles, const Rules& rules, double dt, Springs before) {
    Springs springs;
    for (Particle& particle : particles) particle.force = particle.torque = {};
    for (std::size_t i = 0; i < particles.size(); ++i) {
        for (std::size_t j = 0; j < i; ++j) {
            Triple offset = particles[i].position - particles[j].position;
            for (int axis = 0; axis < 3; ++axis) {
                offset[axis] -= rules.periods.length[axis] *
                                std::rint(offset[axis] * rules.periods.inverse[axis]);
            }
            if (norm(offset) >= particles[i].radius + particles[j].radius) continue;
            springs[{i, j}] = collide(rules.pair_laws.at(0), dt, offset, before[{i, j}],
                                      particles[i], particles[j]);
        }
    }
    return springs;
}

void kick(Particles& particles, double dt) {
    for (Particle& p : particles) {
        p.velocity = p.velocity + dt / p.mass * p.force;
        p.spin = p.spin + dt / (0.4 * p.mass * p.radius * p.radius) * p.torque;
    }
}

}  // namespace

Particles step_all_pairs(Particles particles, const Rules& rules, std::int64_t steps) {
    Springs springs = find_loads(particles, rules, 0, {});
    for (std::int64_t step = 0; step < steps; ++step) {
        kick(particles, rules.dt / 2);
        for (Particle& p : particles) p.position = p.position + rules.dt * p.velocity;
        springs = find_loads(particles, rules, rules.dt, std::move(springs));
        kick(particles, rules.dt / 2);
    }
    return particles;
}

}  // namespace whorl::grains::test
