#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "grains/engine/mesh_grid.h"
#include "grains/particle.h"

namespace whorl::grains {

/// Of its History.
int triples_of(const ContactLaw& law);
/// No contact of up to this reduced radius lasts beyond that gap.
double cling_of(const ContactLaw& law, double radius);

/// By the walls' slots.
using WallRooms = std::array<WallRoom, MOST_WALLS>;

/// In triples.
constexpr std::size_t size_of(const WallRoom& room) {
    return room.points == 0 ? room.triples : TRIPLES_BEFORE_POINT(room, room.points);
}

/// Triangles that move as one.
struct Body {
    bool operator==(const Body&) const = default;

    std::shared_ptr<const Triangles> triangles;
    double reach = 0;  ///< no centre further away has a contact with them
    int pose = 0;
};

/// All that holds for the length of a run.
struct Rules {
    /// `frozen` as the kernels test it. If that is every grain, it must not need GROUP_ALL, which
    /// ghosts lack.
    [[nodiscard]] Groups frozen_groups() const { return frozen == GROUP_ALL ? ~Groups{0} : frozen; }

    [[nodiscard]] int pair_triples() const;
    [[nodiscard]] double pair_cling(double largest_radius) const;
    /// Of all rooms.
    [[nodiscard]] std::size_t wall_triples() const;
    /// Given the fixes of any step.
    [[nodiscard]] int features(std::span<const ForceFix> fixes) const;

    std::int64_t first_step = 0;
    double dt = 0;
    /// If there are several, the first `types` squared of the choices say which.
    std::vector<ContactLaw> pair_laws;
    int types = 0;
    std::vector<ContactLaw> wall_laws;   ///< of regions and meshes
    std::vector<std::uint32_t> choices;  ///< among the laws of pairs and then those of walls
    std::vector<Exclusion> exclusions;
    Groups frozen = 0, moving = 0, spinning = 0, discs = 0;

    /// Of a step. Their number is always the same.
    std::function<std::vector<ForceFix>(std::int64_t)> fixes_at = [](std::int64_t) {
        return std::vector<ForceFix>{};
    };
    /// Likewise.
    std::function<std::vector<Pose>(std::int64_t)> poses_at = [](std::int64_t) {
        return std::vector<Pose>{};
    };
    bool fixes_vary = false;  ///< or the poses
    std::vector<RegionTerm> terms;
    std::vector<Body> bodies;
    WallRooms wall_rooms{};

    /// Whether the springs of the last run live on: those of pairs, and a bit for each wall's slot.
    bool keeps_pairs = true;
    std::uint32_t kept_walls = 0;

    Periods periods{};
    Triple low{}, high{};  ///< beyond these a grain is wrapped or lost
    bool halts_on_loss = true;
};

}  // namespace whorl::grains
