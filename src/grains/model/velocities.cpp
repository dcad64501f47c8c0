#include "grains/model/velocities.h"

#include <cmath>

#include "grains/fault.h"
#include "grains/model/random.h"

namespace whorl::grains {
namespace {

template <class Use>
void for_each_in(Bed& bed, Groups group, const Use& use) {
    for (Particle& particle : bed.edit()) {
        if (particle.is_in(group)) use(particle);
    }
}

/// Over all ranks, in the order of the ids.
template <class Sums, class Add>
Sums sum_over(Bed& bed, Groups group, Sums sums, const Add& add) {
    static_cast<void>(bed.view());
    bed.ranks().relay(sums, [&] { for_each_in(bed, group, [&](Particle& p) { add(sums, p); }); });
    return sums;
}

template <class VectorOf>
Triple mean_by_mass(Bed& bed, Groups group, const VectorOf& vector_of) {
    struct Sums {
        Triple moment;
        double mass;
    };
    const auto [moment, mass] =
        sum_over(bed, group, Sums{}, [&](Sums& sums, const Particle& particle) {
            add_to(sums.moment, vector_of(particle), particle.mass);
            sums.mass += particle.mass;
        });
    return {moment[0] / mass, moment[1] / mass, moment[2] / mass};
}

}  // namespace

void draw_velocities(Bed& bed, Groups group, int dimensions, const Draw& draw) {
    using enum Draw::Streams;
    struct Stream {
        ParkMiller random;
        Gaussian gaussian{};
    };
    const Stream first{ParkMiller(draw.seed, draw.streams == one_for_group ? 100 : 0)};
    sum_over(bed, draw.streams == one_for_all ? Groups{GROUP_ALL} : group, first,
             [&](Stream& stream, Particle& particle) {
                 if (draw.streams == by_place) stream = {ParkMiller(draw.seed, particle.position)};
                 Triple drawn{};
                 for (double& value : drawn)
                     value = draw.is_gaussian ? stream.gaussian(stream.random)
                                              : stream.random.uniform() - 0.5;
                 if (dimensions == 2) drawn[2] = 0;
                 if (particle.is_in(group))
                     particle.velocity = scaled(drawn, 1 / std::sqrt(particle.mass));
             });
}

void remove_momentum(Bed& bed, Groups group) {
    const Triple drift = mean_by_mass(bed, group, [](const Particle& p) { return p.velocity; });
    for_each_in(bed, group, [&](Particle& particle) { add_to(particle.velocity, drift, -1); });
}

void remove_angular_momentum(Bed& bed, Groups group, const Box& box) {
    const Triple centre =
        mean_by_mass(bed, group, [&](const Particle& p) { return box.unwrapped(p); });
    const auto arm_of = [&](const Particle& p) { return difference(box.unwrapped(p), centre); };
    struct Sums {
        Triple momentum;
        Matrix inertia;
    };
    const Sums all = sum_over(bed, group, Sums{}, [&](Sums& sums, const Particle& particle) {
        const Triple arm = arm_of(particle);
        add_to(sums.momentum, cross(arm, particle.velocity), particle.mass);
        for (int axis = 0; axis < 3; ++axis) {
            add_to(sums.inertia[axis], arm, -particle.mass * arm[axis]);
            sums.inertia[axis][axis] += particle.mass * squared_norm(arm);
        }
    });
    Matrix inertia = all.inertia;
    const double trace = inertia[0][0] + inertia[1][1] + inertia[2][2];
    if (!(trace > 0)) return;
    for (Triple& row : inertia) row = scaled(row, 1 / trace);
    if (determinant(inertia) < 1e-12) {
        // Particles on a line: every axis across it has half the trace.
        inertia = {{{0.5, 0, 0}, {0, 0.5, 0}, {0, 0, 0.5}}};
    }
    const Triple turning = product(inverse_of(inertia), scaled(all.momentum, 1 / trace));
    for_each_in(bed, group, [&](Particle& particle) {
        add_to(particle.velocity, cross(turning, arm_of(particle)), -1);
    });
}

void scale_to_temperature(Bed& bed, Groups group, int dimensions, double energy) {
    const double mv2 = sum_over(bed, group, 0.0, [](double& sum, const Particle& particle) {
        sum += squared_norm(particle.velocity) * particle.mass;
    });
    const double freedoms = dimensions * (bed.count(group) - 1);
    if (freedoms <= 0 || mv2 == 0) {
        fault("velocity: a temperature needs a group of at least two particles that move");
    }
    const double factor = std::sqrt(energy * freedoms / mv2);
    for_each_in(bed, group, [&](Particle& p) { p.velocity = scaled(p.velocity, factor); });
}

}  // namespace whorl::grains
