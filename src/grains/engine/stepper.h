#pragma once

#include <cstddef>
#include <cstdint>

#include "core/configuration.h"
#include "device/kernel.h"
#include "grains/kernels/types.h"

namespace whorl::grains {

/// How the step is launched. No choice changes a result; 0 leaves it open.
struct StepShape {
    // A GPU's.
    int threads = 0;
    int min_blocks = 0;
    int tests_at_once = 0;
    // A CPU's.
    int tile = 0;
    int stream_from = 0;  ///< grains, in thousands; fewer are written through the caches

    static StepShape from(const Configuration& configuration);
    /// With the defaults in place of what is open.
    [[nodiscard]] StepShape on(const device::Properties& device) const;
    [[nodiscard]] device::BuildOptions build_options(int features = PLAIN_FEATURES) const;
};

/// The compiled step.
struct Stepper {
    template <class... More>
    using Kernel =
        device::Kernel<Stepping, const Quad*, Quad*, const std::uint32_t*, const std::uint32_t*,
                       const std::uint32_t*, const std::uint32_t*, std::uint32_t*, double*, double*,
                       const ForceFix*, SphereTag*, Beat*, const ContactLaw*, const std::uint32_t*,
                       const Pose*, const RegionTerm*, const MeshBody*, const Facet*,
                       const std::uint32_t*, More...>;

    Stepper(device::Device& device, const StepShape& wanted, int features = PLAIN_FEATURES);

    /// Completes `step` for this shape, and returns the groups to launch.
    int fit(Stepping& step) const;

    /// Whether so many are written past the caches.
    [[nodiscard]] bool streams(std::size_t grains) const;

    StepShape shape;
    Kernel<> advance;
    Kernel<int> inspect;

private:
    Stepper(const device::Properties& device, const StepShape& chosen, device::Program& program);

    int cores_;  ///< 0 for a GPU
    int crew_;   ///< whose grains share the last cache
};

/// The features to compile for a run that has these: few sets, so that few programs are compiled.
int features_to_build(int features);

/// The compiled lists of contacts.
struct TouchLister {
    using Kernel = Stepper::Kernel<std::uint32_t, Touch*, std::uint32_t*>;

    TouchLister(device::Device& device, int features);

    Kernel of_pairs, of_walls;

private:
    explicit TouchLister(device::Program& program);
};

}  // namespace whorl::grains
