#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "core/editable.h"
#include "device/buffer.h"
#include "grains/particle.h"

namespace whorl::grains {

/// The grains on a device, each in a slot. A rebuild of the lists gives them other slots.
struct Store {
    explicit Store(device::Device& on) : device(on) {}

    /// Writes each particle to its slot, and gives new slots to those without. The grains of all
    /// other slots become absent.
    void write(Particles& particles);
    void append(std::span<const Particle> particles);
    /// Makes room, and leaves the new slots to the caller.
    void grow_to(std::size_t slots);

    /// Its own grains that are present, as `now` has them.
    [[nodiscard]] Particles read() const;
    /// Sets a vector of each of those particles from a plane of `next`.
    void read_report(int plane, Triple Particle::*member, Particles& particles) const;
    /// 0 if there is no grain.
    [[nodiscard]] std::uint32_t largest_id() const;
    /// Of every slot.
    [[nodiscard]] std::vector<Quad> plane(int number) const {
        return now.read(number * pitch, count);
    }

    /// Of what a step leaves whole: the velocities are half a step behind.
    [[nodiscard]] std::map<std::string, Location> locations() const;

    [[nodiscard]] std::size_t bytes() const {
        return now.bytes() + next.bytes() + tags.bytes() + spare_tags.bytes();
    }

    device::Device& device;
    std::size_t count = 0;  ///< of slots in use, by absent grains too
    std::size_t pitch = 0;
    device::Buffer<Quad> now{device, 0}, next{device, 0};
    device::Buffer<SphereTag> tags{device, 0}, spare_tags{device, 0};

private:
    /// Of the grains that are present: the id above the slot.
    [[nodiscard]] std::vector<std::uint64_t> keys() const;
    void reserve(std::size_t slots);
    template <class ParticleAt>
    void write_slots(std::size_t first, std::size_t end, const ParticleAt& particle_at);
};

}  // namespace whorl::grains
