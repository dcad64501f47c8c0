#pragma once

#include <array>
#include <string>

#include "grains/particle.h"

namespace whorl::grains {

/// The letters of the `boundary` command.
enum class Face : char { periodic = 'p', fixed = 'f', shrinking = 's', growing = 'm' };

struct Extent {
    void keep(auto& archive) { archive("low", low)("high", high); }

    Triple low{}, high{};

    [[nodiscard]] bool is_empty() const {
        return low[0] > high[0] || low[1] > high[1] || low[2] > high[2];
    }
    /// With the lower faces and without the upper.
    [[nodiscard]] bool holds(const Triple& point) const;
};

struct Box {
    int dimensions = 3;
    std::array<std::array<Face, 2>, 3> faces{{{Face::periodic, Face::periodic},
                                              {Face::periodic, Face::periodic},
                                              {Face::periodic, Face::periodic}}};
    Triple low{}, high{};

    /// The bounds that a script gives it. Faces that follow the particles start from these.
    void set_bounds(const Extent& bounds);
    /// Moves those faces to the outermost centres.
    void follow(const Extent& centres);
    [[nodiscard]] bool follows_particles() const;

    [[nodiscard]] bool is_periodic(int axis) const { return faces[axis][0] == Face::periodic; }
    [[nodiscard]] double length(int axis) const { return high[axis] - low[axis]; }
    /// An area in 2D.
    [[nodiscard]] double volume() const;
    /// As a dump names them: `pp pp fs`.
    [[nodiscard]] std::string face_letters() const;

    /// In 2D there is none along z.
    [[nodiscard]] Periods periods() const;
    /// The periodic faces, the fixed ones moved out by `margin`, and infinity for the others.
    [[nodiscard]] Extent limits(double margin) const;

    /// Brings it between the periodic faces, and counts the crossings in its image.
    void wrap(Particle& particle) const;
    /// Wraps one from a file. Throws Fault if it is beyond a fixed face.
    void admit(Particle& particle) const;
    [[nodiscard]] Triple unwrapped(const Particle& particle) const;

    void keep(auto& archive) {
        archive("dimensions", dimensions)("faces", faces)("low", low)("high", high);
        archive("initial", initial_);
    }

private:
    Extent initial_;
};

}  // namespace whorl::grains
