#pragma once

#include <cstdint>
#include <span>

#include "device/kernel.h"
#include "grains/engine/store.h"

namespace whorl::grains {

/// Reads and changes a few grains of a store, without a copy of all the others.
class Editor {
public:
    explicit Editor(device::Device& device);

    /// The own grains of a group within `bounds`, in no order.
    Particles find(const Store& store, const Territory& bounds, Groups group);
    /// Of the particles' slots. One in no group becomes absent.
    void set_groups(Store& store, std::span<const Particle> particles);

private:
    using Word = std::uint32_t;
    using Count = std::int64_t;

    Editor(device::Device& device, device::Program& program);

    device::Kernel<Territory, Word, Count, Word, const Quad*, const SphereTag*, Word, Traveller*,
                   Word*>
        find_;
    device::Kernel<Count, Word, const Word*, Quad*, SphereTag*> set_groups_;
    device::Buffer<Traveller> found_;
    device::Buffer<Word> counter_, changes_;
};

}  // namespace whorl::grains
