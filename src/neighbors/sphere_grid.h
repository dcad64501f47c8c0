// Chooses the cells for a set of spheres. The choice changes the speed of a search, never its
// result.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <span>

#include "neighbors/sphere_layout.h"

namespace whorl::neighbors {

/// How many spheres there are of each size.
class Sizes {
public:
    struct Class {
        void keep(auto& archive) { archive("largest_radius", largest_radius)("count", count); }

        double largest_radius = 0;
        std::size_t count = 0;
    };

    void add(double radius);
    void merge(const Sizes& more);
    /// For a part of the spheres, if that is as mixed as the whole.
    [[nodiscard]] Sizes scaled(double share) const;
    void keep(auto& archive) {
        archive("classes", classes_)("largest", largest_)("second", second_);
    }

    /// Of the largest sphere, and of it and the second largest together.
    [[nodiscard]] double largest_radius() const { return largest_; }
    [[nodiscard]] double longest_contact() const { return largest_ + second_; }

    /// By quarters of an octave, the largest first.
    [[nodiscard]] const auto& classes() const { return classes_; }

private:
    std::map<int, Class, std::greater<>> classes_;
    double largest_ = 0;
    double second_ = 0;
};

/// `sample` has the places of a few hundred of the spheres, and `skin` is above 0.
SphereGrid plan_grid(const Sizes& sizes, std::span<const Quad> sample, const Periods& periods,
                     double skin);

/// No sphere within `core` may be near a passive one.
SphereGrid with_passive_first(SphereGrid grid, const Territory& core);

}  // namespace whorl::neighbors
