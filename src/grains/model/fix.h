#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>

#include "grains/model/pour.h"
#include "grains/model/surface.h"

namespace whorl::grains {

struct Integrator {
    void keep(auto& archive) { archive("spins", spins)("is_disc", is_disc); }

    bool spins = true;
    bool is_disc = false;
};

struct Gravity {
    enum class Style { chute, spherical, vector };

    void keep(auto& archive) {
        archive("magnitude", magnitude)("style", style)("parameters", parameters);
    }

    Value magnitude;
    Style style = Style::vector;
    std::array<Value, 3> parameters;

    /// A unit vector.
    [[nodiscard]] Triple direction(int dimensions, const Evaluate& evaluate) const;
};

/// A fix whose numbers go to the kernel as they are.
struct PlainFix {
    void keep(auto& archive) { archive("kind", kind)("values", values); }

    int kind = FIX_FREEZE;
    std::array<Value, 3> values{};
};

struct Wall {
    enum class Motion { none, wiggle, shear };

    void keep(auto& archive) {
        archive("shape", shape)("motion", motion)("axis", axis)("amount", amount);
        archive("period", period)("first_step", first_step)("region", region)("surface", surface);
        archive("lists_contacts", lists_contacts);
    }

    [[nodiscard]] std::vector<ContactLaw> laws() const;
    /// Of its longest History.
    [[nodiscard]] int triples() const;

    WallShape shape{};  ///< each run makes its plan anew
    std::string region;
    std::optional<Surface> surface;
    bool lists_contacts = false;
    Motion motion = Motion::none;
    int axis = 0;       ///< of the motion
    double amount = 0;  ///< its amplitude or speed
    double period = 0;
    std::int64_t first_step = 0;
};

struct Fix {
    void keep(auto& archive) { archive("id", id)("style", style)("group", group)("what", what); }

    std::string id, style;
    Groups group = GROUP_ALL;
    /// Nothing for one that only steers LAMMPS's parallelism.
    std::variant<std::monostate, Integrator, Gravity, PlainFix, Wall, Pour> what;

    /// Of its slot, if it is a wall with springs; else 0.
    [[nodiscard]] std::uint32_t wall_bit() const;
    /// What the Touches of the last run call it, if it is a wall.
    [[nodiscard]] std::optional<int> wall_slot() const;
    [[nodiscard]] bool lists_contacts() const;
    /// The step of its next batch, if it is still pouring.
    [[nodiscard]] std::optional<std::int64_t> next_batch() const;
    /// As it acts in a step, if it changes forces.
    [[nodiscard]] std::optional<ForceFix> at(std::int64_t step, double dt, int dimensions,
                                             const Evaluate& evaluate) const;
};

}  // namespace whorl::grains
