#include "grains/model/attributes.h"

#include <algorithm>

#include "core/text.h"

namespace whorl::grains {
namespace {

template <auto Member>
double plain(const Particle& particle, const Box& /*box*/) {
    return particle.*Member;
}

template <auto Member, int Axis>
double along(const Particle& particle, const Box& /*box*/) {
    return (particle.*Member)[Axis];
}

double diameter(const Particle& particle, const Box& /*box*/) { return 2 * particle.radius; }

template <int Axis>
double unwrapped(const Particle& particle, const Box& box) {
    return box.unwrapped(particle)[Axis];
}

template <int Axis, bool Unwraps = false>
double share_of_box(const Particle& particle, const Box& box) {
    return (particle.position[Axis] - box.low[Axis]) / box.length(Axis) +
           (Unwraps ? particle.image[Axis] : 0);
}

constexpr auto all_attributes = std::to_array<Attribute>({
    {"id", plain<&Particle::id>, true},
    {"type", plain<&Particle::type>, true},
    {"mass", plain<&Particle::mass>},
    {"radius", plain<&Particle::radius>},
    {"diameter", diameter},
    {"x", along<&Particle::position, 0>},
    {"y", along<&Particle::position, 1>},
    {"z", along<&Particle::position, 2>},
    {"xs", share_of_box<0>},
    {"ys", share_of_box<1>},
    {"zs", share_of_box<2>},
    {"xu", unwrapped<0>},
    {"yu", unwrapped<1>},
    {"zu", unwrapped<2>},
    {"xsu", share_of_box<0, true>},
    {"ysu", share_of_box<1, true>},
    {"zsu", share_of_box<2, true>},
    {"ix", along<&Particle::image, 0>, true},
    {"iy", along<&Particle::image, 1>, true},
    {"iz", along<&Particle::image, 2>, true},
    {"vx", along<&Particle::velocity, 0>},
    {"vy", along<&Particle::velocity, 1>},
    {"vz", along<&Particle::velocity, 2>},
    {"omegax", along<&Particle::spin, 0>},
    {"omegay", along<&Particle::spin, 1>},
    {"omegaz", along<&Particle::spin, 2>},
    {"fx", along<&Particle::force, 0>},
    {"fy", along<&Particle::force, 1>},
    {"fz", along<&Particle::force, 2>},
    {"tqx", along<&Particle::torque, 0>},
    {"tqy", along<&Particle::torque, 1>},
    {"tqz", along<&Particle::torque, 2>},
});

}  // namespace

const Attribute* find_attribute(std::string_view name) {
    const auto* found = std::ranges::find(all_attributes, name, &Attribute::name);
    return found == all_attributes.end() ? nullptr : found;
}

std::vector<std::string_view> attribute_names() {
    return column_of(all_attributes, &Attribute::name);
}

}  // namespace whorl::grains
