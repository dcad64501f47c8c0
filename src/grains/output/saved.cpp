#include "grains/output/saved.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/setting.h"
#include "grains/model/bed.h"
#include "io/field_file.h"

namespace whorl::grains {
namespace {

using Type = Spheres::Record::Type;

constexpr const char* species = "grains";

struct Saved {
    Spheres::Record record;
    std::function<double(const Particle&, std::size_t)> get;
    std::function<void(Particle&, std::size_t, double)> set;
    Interval allowed;
};

template <class T>
Saved scalar(const char* name, T Particle::*member, const Interval& allowed,
             Type type = Type::real) {
    return {
        {name, {name}, {}, type},
        [=](const Particle& p, std::size_t /*axis*/) { return p.*member; },
        [=](Particle& p, std::size_t /*axis*/, double value) { p.*member = static_cast<T>(value); },
        allowed};
}

template <class T>
Saved vector(const char* name, const std::string& prefix, std::array<T, 3> Particle::*member,
             const Interval& allowed = any_real, Type type = Type::real) {
    return {{name, {prefix + 'x', prefix + 'y', prefix + 'z'}, {}, type},
            [=](const Particle& p, std::size_t axis) { return (p.*member)[axis]; },
            [=](Particle& p, std::size_t axis, double value) {
                (p.*member)[axis] = static_cast<T>(value);
            },
            allowed};
}

std::vector<Saved> saved_records() {
    return {scalar("id", &Particle::id, {1, largest_id, "an id"}, Type::identifier),
            scalar("type", &Particle::type, {1, most_types, "a type"}, Type::integer),
            scalar("radius", &Particle::radius, not_negative),
            scalar("mass", &Particle::mass, positive),
            vector("position", "", &Particle::position),
            vector("velocity", "v", &Particle::velocity),
            vector("angularVelocity", "omega", &Particle::spin),
            vector("force", "f", &Particle::force),
            vector("torque", "tq", &Particle::torque),
            vector("image", "i", &Particle::image, {-32768, 32767, "a count of periods"},
                   Type::integer),
            scalar("groups", &Particle::groups, {0, UINT32_MAX, "32 bits"}, Type::integer)};
}

/// `row` is the particle's place in its source.
void set_checked(const Saved& saved, Particle& particle, std::size_t axis, double value,
                 const std::string& source, std::size_t row) {
    const bool is_whole = saved.record.type != Type::real;
    if (!saved.allowed.holds(value) || (is_whole && value != std::floor(value))) {
        throw InputError(fmt::format("{}: {}[{}] is {}; it must be {}", source,
                                     saved.record.path(axis), row, value, saved.allowed.allowed));
    }
    saved.set(particle, axis, value);
}

/// Refuses the usual causes of a breakdown, while the old state can still be kept.
void require_finite_forces(const Particles& particles, const std::string& source) {
    std::vector<std::pair<Triple, std::uint32_t>> centres;
    centres.reserve(particles.size());
    for (const Particle& particle : particles) {
        if (!(squared_norm(particle.velocity) + squared_norm(particle.spin) <= 1e200)) {
            throw InputError(fmt::format(
                "{}: particle {} is too fast; speed and spin may go from -1e100 to 1e100", source,
                particle.id));
        }
        centres.emplace_back(particle.position, particle.id);
    }
    std::ranges::sort(centres);
    const auto twin =
        std::ranges::adjacent_find(centres, {}, &std::pair<Triple, std::uint32_t>::first);
    if (twin == centres.end()) return;
    throw InputError(fmt::format("{}: the particles {} and {} have the same centre", source,
                                 twin[0].second, twin[1].second));
}

}  // namespace

Spheres spheres_of(const Particles& particles, const Box& box) {
    Spheres spheres{species, particles.size(), box.dimensions, box.low, box.high, {}};
    for (Saved& saved : saved_records()) {
        saved.record.at = [&particles, get = saved.get](std::size_t row, std::size_t axis) {
            return get(particles[row], axis);
        };
        spheres.records.push_back(saved.record);
    }
    return spheres;
}

std::vector<Field> pictured_quantities() {
    std::vector<Field> fields{{"velocity"}, {"angularVelocity"}, {"force"}, {"torque"}};
    for (const Saved& saved : saved_records()) {
        const bool is_signed = std::ranges::count(fields, saved.record.name, &Field::name) > 0;
        for (const std::string& column : saved.record.columns) {
            fields.push_back({.name = column, .is_signed = is_signed});
        }
    }
    return fields;
}

Particles with_values(Particles particles, const NamedValues& arrays) {
    const std::string source = assignment;
    for (const Saved& saved : saved_records()) {
        const auto array = arrays.find(saved.record.name);
        if (array == arrays.end()) continue;
        const std::size_t width = saved.record.columns.size();
        for (std::size_t k = 0; k < array->second.size(); ++k)
            set_checked(saved, particles[k / width], k % width, array->second[k], source,
                        k / width);
    }
    require_finite_forces(particles, source);
    return particles;
}

Particles read_saved_particles(const std::filesystem::path& path, Ranks& ranks) {
    const auto refuse = [&](std::string_view cause) {
        throw InputError(located({path.string()}, cause));
    };
    Particles particles;
    std::size_t before = 0;
    for (const Saved& saved : saved_records()) {
        for (std::size_t axis = 0; axis < saved.record.columns.size(); ++axis) {
            const std::string name = saved.record.path(axis);
            const std::vector<double> values =
                io::read_particle_dataset(path, species, name, ranks);
            if (name == "id") {
                check_room_for(static_cast<double>(values.size()));
                particles.resize(values.size());
                before = ranks.sum_before(std::ssize(values));
            }
            if (values.size() != particles.size())
                refuse(fmt::format("{} and id differ in length", name));
            for (std::size_t n = 0; n < values.size(); ++n) {
                set_checked(saved, particles[n], axis, values[n], path.native(), before + n);
            }
        }
    }
    particles = sorted_by_id(std::move(particles), ranks);
    if (const auto twin = std::ranges::adjacent_find(particles, {}, &Particle::id);
        twin != particles.end()) {
        refuse(fmt::format("two particles have the id {}", twin->id));
    }
    for (Particle& particle : particles) particle.groups |= GROUP_ALL;
    return particles;
}

}  // namespace whorl::grains
