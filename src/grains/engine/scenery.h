#pragma once

#include <cstdint>
#include <vector>

#include "device/buffer.h"
#include "grains/engine/rules.h"

namespace whorl::grains {

/// The laws, regions and meshes of a run, on the device.
class Scenery {
public:
    explicit Scenery(device::Device& device) : device_(device) {}

    /// The meshes' grids are made anew only if they have changed.
    void set(const Rules& rules);
    [[nodiscard]] std::size_t bytes() const { return facets.bytes() + cells.bytes(); }

private:
    template <class T>
    void send(device::Buffer<T>& buffer, const std::vector<T>& values);
    void set_bodies(const std::vector<Body>& wanted);

    device::Device& device_;
    std::vector<Body> present_;

public:
    device::Buffer<ContactLaw> laws{device_, 0};
    device::Buffer<std::uint32_t> choices{device_, 0}, cells{device_, 0};
    device::Buffer<RegionTerm> terms{device_, 0};
    device::Buffer<MeshBody> bodies{device_, 0};
    device::Buffer<Facet> facets{device_, 0};
};

}  // namespace whorl::grains
