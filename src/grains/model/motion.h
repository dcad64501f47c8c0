// How regions and meshes move.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string>

#include "grains/kernels/wall_types.h"
#include "grains/matrix.h"

namespace whorl::grains {

/// A number, or the name of a variable that gives one.
struct Value {
    void keep(auto& archive) { archive("number", number)("variable", variable); }

    double number = 0;
    std::string variable{};
};
using Evaluate = std::function<double(const Value&)>;

/// A point p goes to `turn` p + `shift`.
struct Placement {
    void keep(auto& archive) { archive("turn", turn)("shift", shift); }

    [[nodiscard]] Triple undone(const Triple& point) const;

    Matrix turn{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    Triple shift{};
};

/// A turn about an axis through `point`, and then a shift; with the rates of both.
struct Movement {
    [[nodiscard]] Placement placement(const Placement& start = {}) const;
    [[nodiscard]] Pose pose(const Placement& start = {}) const;
    /// Where `point` has gone.
    [[nodiscard]] Triple pivot() const;

    Triple point{}, axis{0, 0, 1};
    double angle = 0;
    Triple shift{}, velocity{}, spin{};
};

/// The keywords `move` and `rotate`.
struct RegionMotion {
    void keep(auto& archive) {
        archive("shift", shift)("angle", angle)("point", point)("axis", axis);
    }

    /// Its rates come from the difference to the step `before`.
    [[nodiscard]] Movement at(const Evaluate& now, const Evaluate& before, double dt) const;

    std::array<Value, 3> shift{};
    Value angle;
    Triple point{}, axis{0, 0, 1};
};

/// What `fix_modify move` has set for a part of a mesh.
struct Drive {
    void keep(auto& archive) {
        archive("start", start)("start_time", start_time)("velocity", velocity);
        archive("amplitude", amplitude)("wiggle_rate", wiggle_rate)("point", point)("axis", axis);
        archive("turning_rate", turning_rate)("shifts", shifts)("speeds", speeds);
        archive("first_shift", first_shift);
    }

    /// Whether both are given by the same numbers, and by no variable.
    [[nodiscard]] bool repeats(const Drive& other) const;
    /// For each run, as the variables need not exist before.
    void begin(const Evaluate& now);

    /// A shift without a speed gets one from the difference to the step `before`.
    [[nodiscard]] Movement at(double time, const Evaluate& now, const Evaluate& before,
                              double dt) const;

    Placement start;
    double start_time = 0;
    Triple velocity{}, amplitude{};
    double wiggle_rate = 0;
    Triple point{}, axis{0, 0, 1};
    double turning_rate = 0;
    std::array<Value, 3> shifts{}, speeds{};
    /// What `shifts` count from. If it is absent, their values when the motion begins.
    std::optional<Triple> first_shift = Triple{};
};

}  // namespace whorl::grains
