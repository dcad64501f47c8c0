#pragma once

#include <optional>
#include <span>
#include <vector>

#include "grains/model/box.h"
#include "grains/model/motion.h"

namespace whorl::grains {

/// What `INF` stands for.
inline constexpr double endless = 1e20;

/// A part of space, with its surface.
struct Region {
    enum class Form {
        block = FORM_BLOCK,
        sphere = FORM_SPHERE,
        cone = FORM_CONE,
        half_space = FORM_HALF_SPACE,
        any_member = FORM_ANY_MEMBER,
        all_members = FORM_ALL_MEMBERS
    };
    enum class Shape { block, z_cylinder, other };

    struct Term {
        void keep(auto& archive) {
            archive("form", form)("ends", ends)("radii", radii)("axis", axis);
            archive("members", members)("is_outside", is_outside)("open_faces", open_faces);
            archive("motion", motion);
        }

        [[nodiscard]] RegionForm numbers() const;

        Form form = Form::block;
        /// A block's corners, the centres of a sphere or of a cone's ends, or a point and a normal.
        Extent ends{};
        std::array<double, 2> radii{};
        int axis = 0;
        std::size_t members = 0;
        bool is_outside = false;
        unsigned open_faces = 0;  ///< a bit for each; only walls heed them
        std::optional<RegionMotion> motion{};
        Placement placement{};  ///< where that has taken it; see Session::region
    };

    static Region block(const Extent& bounds);
    static Region sphere(const Triple& centre, double radius);
    /// Between the centres of its two ends, which differ only along `axis`.
    static Region cone(int axis, const Extent& ends, double low_radius, double high_radius);
    /// The side that `normal` points to.
    static Region half_space(const Triple& point, const Triple& normal);
    static Region join(std::span<const Region> parts, bool intersects);

    [[nodiscard]] Region outside() const;
    /// Of one that has a single term.
    [[nodiscard]] Region moving(const RegionMotion& motion) const;
    [[nodiscard]] bool contains(const Triple& point) const;
    /// As a wall, with the pose left open. Throws Fault if it has too many terms for that.
    [[nodiscard]] std::vector<RegionTerm> wall_terms() const;

    void keep(auto& archive) { archive("bounds", bounds)("shape", shape)("terms", terms); }

    std::vector<Term> terms{};  ///< in postfix order
    Extent bounds{{-endless, -endless, -endless}, {endless, endless, endless}};
    Shape shape = Shape::other;
};

/// What two extents have in common. It may be empty.
Extent overlap_of(const Extent& a, const Extent& b);
Extent hull_of(const Extent& a, const Extent& b);

}  // namespace whorl::grains
