#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "core/mesh.h"
#include "device/kernel.h"
#include "grid/picks.h"
#include "grid/planes.h"
#include "grid/volume.h"

namespace whorl::kernels {
extern const device::Module grid_sample;
}

namespace whorl::grid {

/// Brings to the host only those points of a field that a screen shows. It compiles and allocates
/// nothing until it is first used.
class Sampler {
public:
    using Launch = std::function<void(int groups, const Picks&, device::Buffer<float>& to)>;

    explicit Sampler(device::Device& device) : device_(device) {}

    std::vector<float> operator()(Planes& planes, int plane, const Sampling& sampling);
    std::vector<float> operator()(Volume& volume, int slot, const Sampling& sampling);
    /// For a derived field: `launch` starts a kernel that gives each place in the first slot a
    /// value, by PICK_EACH.
    std::vector<float> operator()(const Volume& volume, const Sampling& sampling,
                                  const Launch& launch);

private:
    std::vector<float> copy(const Picks& picks, device::Untyped from, Precision precision);
    std::vector<float> gather(const Picks& picks, const Launch& launch);

    device::Device& device_;
    std::optional<device::Kernel<Picks, int, const void*, float*>> sample_field_;
    std::optional<device::Buffer<float>> packed_;
};

}  // namespace whorl::grid
