#include "grains/model/velocities.h"

#include <cmath>

#include "grains/fault.h"
#include "grains/model/random.h"

namespace whorl::grains {
namespace {

template <class Use>
void for_each_in(Particles& particles, Groups group, const Use& use) {
    for (Particle& particle : particles) {
        if (particle.is_in(group)) use(particle);
    }
}

template <class VectorOf>
Triple mean_by_mass(Particles& particles, Groups group, const VectorOf& vector_of) {
    Triple sum{};
    double mass = 0;
    for_each_in(particles, group, [&](const Particle& particle) {
        add_to(sum, vector_of(particle), particle.mass);
        mass += particle.mass;
    });
    return {sum[0] / mass, sum[1] / mass, sum[2] / mass};
}

}  // namespace

void draw_velocities(Particles& particles, Groups group, int dimensions, const Draw& draw) {
    using enum Draw::Streams;
    ParkMiller random(draw.seed, draw.streams == one_for_group ? 100 : 0);
    Gaussian gaussian;
    for (Particle& particle : particles) {
        if (draw.streams != one_for_all && !particle.is_in(group)) continue;
        if (draw.streams == by_place) {
            random = ParkMiller(draw.seed, particle.position);
            gaussian = {};
        }
        Triple drawn{};
        for (double& value : drawn)
            value = draw.is_gaussian ? gaussian(random) : random.uniform() - 0.5;
        if (dimensions == 2) drawn[2] = 0;
        if (particle.is_in(group)) particle.velocity = scaled(drawn, 1 / std::sqrt(particle.mass));
    }
}

void remove_momentum(Particles& particles, Groups group) {
    const Triple drift =
        mean_by_mass(particles, group, [](const Particle& p) { return p.velocity; });
    for_each_in(particles, group,
                [&](Particle& particle) { add_to(particle.velocity, drift, -1); });
}

void remove_angular_momentum(Particles& particles, Groups group, const Box& box) {
    const Triple centre =
        mean_by_mass(particles, group, [&](const Particle& p) { return box.unwrapped(p); });
    const auto arm_of = [&](const Particle& p) { return difference(box.unwrapped(p), centre); };
    Triple momentum{};
    Matrix inertia{};
    for_each_in(particles, group, [&](const Particle& particle) {
        const Triple arm = arm_of(particle);
        add_to(momentum, cross(arm, particle.velocity), particle.mass);
        for (int axis = 0; axis < 3; ++axis) {
            add_to(inertia[axis], arm, -particle.mass * arm[axis]);
            inertia[axis][axis] += particle.mass * squared_norm(arm);
        }
    });
    const double trace = inertia[0][0] + inertia[1][1] + inertia[2][2];
    if (!(trace > 0)) return;
    for (Triple& row : inertia) row = scaled(row, 1 / trace);
    if (determinant(inertia) < 1e-12) {
        // Particles on a line: every axis across it has half the trace.
        inertia = {{{0.5, 0, 0}, {0, 0.5, 0}, {0, 0, 0.5}}};
    }
    const Triple turning = product(inverse_of(inertia), scaled(momentum, 1 / trace));
    for_each_in(particles, group, [&](Particle& particle) {
        add_to(particle.velocity, cross(turning, arm_of(particle)), -1);
    });
}

void scale_to_temperature(Particles& particles, Groups group, int dimensions, double energy) {
    double mv2 = 0;
    double freedoms = -dimensions;
    for_each_in(particles, group, [&](const Particle& particle) {
        mv2 += squared_norm(particle.velocity) * particle.mass;
        freedoms += dimensions;
    });
    if (freedoms <= 0 || mv2 == 0) {
        fault("velocity: a temperature needs a group of at least two particles that move");
    }
    const double factor = std::sqrt(energy * freedoms / mv2);
    for_each_in(particles, group, [&](Particle& p) { p.velocity = scaled(p.velocity, factor); });
}

}  // namespace whorl::grains
