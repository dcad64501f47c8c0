#include "grains/engine/store.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/error.h"
#include "device/capacity.h"
#include "neighbors/pair_lists.h"

namespace whorl::grains {
namespace {

/// Copies go in pieces, so that the host holds no second copy of everything.
constexpr std::size_t slots_per_copy = std::size_t{1} << 15;

Quad quad_of(const Triple& vector, double w) { return {vector[0], vector[1], vector[2], w}; }

double marks_of(const Particle& particle) {
    return std::bit_cast<double>(std::uint64_t{particle.touched_walls} << FIRST_WALL_BIT |
                                 particle.groups);
}

std::uint32_t touched_walls_in(double marks) {
    return static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(marks) >> FIRST_WALL_BIT);
}

SphereTag tag_of(const Particle& particle) {
    SphereTag tag{particle.id, particle.groups, static_cast<std::uint16_t>(particle.type), {}};
    std::ranges::transform(particle.image, tag.image, [](int n) { return static_cast<short>(n); });
    return tag;
}

template <class T, class Use>
void for_each_value(const device::Buffer<T>& buffer, std::size_t offset, std::size_t count,
                    const Use& use) {
    for (std::size_t slot = 0; slot < count;) {
        for (const T& value : buffer.read(offset + slot, std::min(slots_per_copy, count - slot))) {
            use(slot++, value);
        }
    }
}

/// Calls `use` with each of the particles and its value.
template <class T, class Use>
void for_each_particle(const device::Buffer<T>& buffer, std::size_t offset, std::size_t count,
                       Particles& particles, const Use& use) {
    std::vector<Particle*> in_slot(count);
    for (Particle& particle : particles) in_slot[particle.slot] = &particle;
    for_each_value(buffer, offset, count, [&](std::size_t slot, const T& value) {
        if (in_slot[slot]) use(*in_slot[slot], value);
    });
}

}  // namespace

void Store::reserve(std::size_t slots) {
    if (slots > neighbors::most_spheres) {
        throw Error("no_memory", fmt::format("{} particles are too many; the limit is {}", slots,
                                             neighbors::most_spheres));
    }
    if (neighbors::padded(slots) <= pitch) return;
    // An odd number of kilobytes, so that the planes do not meet in the same sets of a cache.
    const std::size_t wider =
        neighbors::padded(std::max(slots, pitch + pitch / 8)) | std::size_t{SPHERE_PADDING};
    next = device::Buffer<Quad>(device, 0);
    spare_tags = device::Buffer<SphereTag>(device, 0);
    const double state_bytes = static_cast<double>(GRAIN_PLANES * wider) * sizeof(Quad);
    const double tag_bytes = static_cast<double>(wider) * sizeof(SphereTag);
    device::require_room(device, {state_bytes, state_bytes, tag_bytes, tag_bytes},
                         fmt::format("a bed of {} particles", slots));

    device::Buffer<Quad> state(device, GRAIN_PLANES * wider);
    device::Buffer<SphereTag> more_tags(device, wider);
    for (int number = 0; number < GRAIN_PLANES; ++number)
        state.write(plane(number), number * wider);
    more_tags.write(tags.read(0, count));
    now = std::move(state);
    tags = std::move(more_tags);
    next = device::Buffer<Quad>(device, GRAIN_PLANES * wider);
    spare_tags = device::Buffer<SphereTag>(device, wider);
    pitch = wider;
}

template <class ParticleAt>
void Store::write_slots(std::size_t first, std::size_t end, const ParticleAt& particle_at) {
    reserve(end);
    for (; first < end; first += slots_per_copy) {
        std::array<std::vector<Quad>, GRAIN_PLANES> planes;
        std::vector<SphereTag> their_tags;
        for (std::size_t slot = first; slot < std::min(first + slots_per_copy, end); ++slot) {
            const Particle& particle = particle_at(slot);
            planes[PLACE_PLANE].push_back(quad_of(particle.position, particle.radius));
            planes[MOTION_PLANE].push_back(quad_of(particle.velocity, particle.mass));
            planes[SPIN_PLANE].push_back(quad_of(particle.spin, marks_of(particle)));
            their_tags.push_back(tag_of(particle));
        }
        for (int number = 0; number < GRAIN_PLANES; ++number) {
            now.write(planes[number], number * pitch + first);
        }
        tags.write(their_tags, first);
    }
    count = end;
}

void Store::write(Particles& particles) {
    const Particle absent{.groups = 0, .radius = NAN};
    std::vector<const Particle*> in_slot(count, &absent);
    for (Particle& particle : particles) {
        if (particle.slot == no_slot) {
            particle.slot = static_cast<std::uint32_t>(in_slot.size());
            particle.touched_walls = 0;
            in_slot.emplace_back();
        }
        in_slot[particle.slot] = &particle;
    }
    write_slots(
        0, in_slot.size(), [&](std::size_t slot) -> auto& { return *in_slot[slot]; });
}

void Store::append(std::span<const Particle> particles) {
    const std::size_t first = count;
    write_slots(
        first, first + particles.size(), [&](std::size_t slot) -> auto& {
            return particles[slot - first];
        });
}

void Store::grow_to(std::size_t slots) {
    reserve(slots);
    count = slots;
}

std::vector<std::uint64_t> Store::keys() const {
    std::vector<std::uint64_t> keys(count);
    for_each_value(tags, 0, count, [&](std::size_t slot, const SphereTag& tag) {
        keys[slot] = (tag.id & PASSIVE_SPHERE) != 0 ? 0 : std::uint64_t{tag.id} << 32 | slot;
    });
    for_each_value(now, 0, count, [&](std::size_t slot, const Quad& place) {
        if (std::isnan(place.w)) keys[slot] = 0;
    });
    std::erase(keys, 0);
    return keys;
}

std::uint32_t Store::largest_id() const {
    const std::vector<std::uint64_t> all = keys();
    return all.empty() ? 0 : static_cast<std::uint32_t>(std::ranges::max(all) >> 32);
}

Particles Store::read() const {
    std::vector<std::uint64_t> sorted = keys();
    std::ranges::sort(sorted);
    device::require_host_room(static_cast<double>(sorted.size()) * sizeof(Particle),
                              "a copy of the particles");
    Particles particles(sorted.size());
    for (std::size_t n = 0; n < sorted.size(); ++n) {
        particles[n].slot = static_cast<std::uint32_t>(sorted[n]);
    }

    for_each_particle(tags, 0, count, particles, [](Particle& particle, const SphereTag& tag) {
        particle.id = tag.id;
        particle.type = tag.type;
        std::ranges::copy(tag.image, particle.image.begin());
    });
    const auto read_plane = [&](int number, Triple Particle::*vector, const auto& set_last) {
        for_each_particle(now, number * pitch, count, particles,
                          [&](Particle& particle, const Quad& quad) {
                              particle.*vector = xyz(quad);
                              set_last(particle, quad.w);
                          });
    };
    read_plane(PLACE_PLANE, &Particle::position, [](Particle& to, double w) { to.radius = w; });
    read_plane(MOTION_PLANE, &Particle::velocity, [](Particle& to, double w) { to.mass = w; });
    read_plane(SPIN_PLANE, &Particle::spin, [](Particle& to, double w) {
        to.groups = static_cast<Groups>(std::bit_cast<std::uint64_t>(w));
        to.touched_walls = touched_walls_in(w);
    });
    return particles;
}

void Store::read_report(int plane, Triple Particle::*member, Particles& particles) const {
    for_each_particle(next, plane * pitch, count, particles,
                      [&](Particle& particle, const Quad& quad) {
                          particle.*member = xyz(quad);
                          if (plane == SPIN_PLANE)
                              particle.touched_walls = touched_walls_in(quad.w);
                      });
}

std::map<std::string, Location> Store::locations() const {
    const auto slots = static_cast<std::int64_t>(count);
    constexpr std::int64_t quad = sizeof(Quad) / sizeof(double);
    constexpr int word = sizeof(SphereTag::id);
    return {{"position", {.memory = &now.memory(), .shape = {slots, 3}, .strides = {quad, 1}}},
            {"radius",
             {.memory = &now.memory(),
              .offset = offsetof(Quad, w),
              .shape = {slots},
              .strides = {quad}}},
            {"id",
             {.memory = &tags.memory(),
              .bytes = word,
              .is_real = false,
              .shape = {slots},
              .strides = {sizeof(SphereTag) / word}}}};
}

}  // namespace whorl::grains
