#pragma once

#include <optional>
#include <string_view>

#include "core/spheres.h"
#include "device/kernel.h"
#include "grains/engine/store.h"
#include "grains/kernels/sprite_choice.h"

namespace whorl::grains {

/// Reduces the grains on a device to what a screen shows.
class SpritePicker {
public:
    explicit SpritePicker(device::Device& device);

    /// The report that `store.next` must hold for a quantity, if any.
    static std::optional<int> report_for(std::string_view quantity);

    /// Leaves the box of the result alone. In a run, velocities and spins are those of the state,
    /// half a step behind, which saves finding the forces.
    Sprites operator()(const Store& store, const SpriteRequest& request);

private:
    SpritePicker(device::Device& device, device::Program& program);
    std::uint32_t take_counter();

    device::Kernel<SpriteChoice, const Quad*, const SphereTag*, std::uint32_t*> count_sprites_;
    device::Kernel<SpriteChoice, const Quad*, const Quad*, const SphereTag*, std::uint32_t*, float*>
        pick_sprites_;
    device::Buffer<std::uint32_t> counter_;
    device::Buffer<float> numbers_;
};

}  // namespace whorl::grains
