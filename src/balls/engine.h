#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "balls/kernels/types.h"
#include "balls/setup.h"
#include "core/editable.h"
#include "core/spheres.h"
#include "device/device.h"

namespace whorl::balls {

/// Heights count from the floor.
struct Tally {
    double kinetic_energy = 0, potential_energy = 0, momentum_x = 0, momentum_y = 0;
    /// Between balls, since the last tally. The virial sums impulse times distance.
    double collisions = 0, virial = 0;

    void keep(auto& archive) {
        archive("kinetic_energy", kinetic_energy)("potential_energy", potential_energy);
        archive("momentum_x", momentum_x)("momentum_y", momentum_y);
        archive("collisions", collisions)("virial", virial);
    }
};

/// What the length of the substeps depends on, besides the balls as they are.
struct Pace {
    Radii radii;         ///< the least and the greatest, before single precision rounded them
    double caution = 1;  ///< by which the substeps are shortened

    void keep(auto& archive) { archive("radii", radii)("caution", caution); }
};

/// Balls on a device, in one precision. No result depends on the device or the threads.
class Engine {
public:
    virtual ~Engine() = default;

    /// Returns how many substeps it took.
    virtual std::int64_t take_frame() = 0;
    virtual Tally tally() = 0;
    /// In their first order.
    [[nodiscard]] virtual std::vector<Disc> read() const = 0;
    [[nodiscard]] virtual std::map<std::string, Location> locations() const = 0;
    /// None if the model has no substeps.
    [[nodiscard]] virtual std::optional<Pace> pace() const = 0;
    /// `quantity` is that of a BallWindow.
    virtual Sprites sprites(const SpriteRequest& request, int quantity) = 0;
};

/// There is a colour for each ball. With the `pace` and the balls of another engine, after a
/// tally, it goes on as that would.
std::unique_ptr<Engine> make_engine(device::Device& device, Precision precision,
                                    const Physics& physics, std::span<const Disc> discs,
                                    std::span<const std::uint32_t> colours,
                                    const std::optional<Pace>& pace = std::nullopt);

}  // namespace whorl::balls
