// How a box is cut into blocks, one for each rank. Nothing here needs a device or MPI.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "core/patch.h"

namespace whorl::grid {

/// A number for each of x, y and z.
using Blocks = std::array<int, 3>;
using Flags = std::array<bool, 3>;

struct Domain {
    /// Of a grid whose blocks must be `halo` points thick.
    static Domain of_grid(const Patch::Corner& points, const Flags& is_periodic, int halo);

    std::array<double, 3> lengths{1, 1, 1};
    Flags is_periodic{};
    Blocks most_blocks{1, 1, 1};  ///< more would be thinner than the halo
};

/// The ranks are numbered with x running fastest.
struct Decomposition {
    [[nodiscard]] int count() const { return blocks[0] * blocks[1] * blocks[2]; }
    [[nodiscard]] Blocks place_of(int rank) const {
        return {rank % blocks[0], rank / blocks[0] % blocks[1], rank / blocks[0] / blocks[1]};
    }
    [[nodiscard]] int rank_at(const Blocks& place) const {
        return (place[2] * blocks[1] + place[1]) * blocks[0] + place[0];
    }
    /// A rank's part of a grid.
    [[nodiscard]] Patch block(int rank, const Patch::Corner& points) const;
    /// As `--decomposition` takes it: `4x2x1`.
    [[nodiscard]] std::string name() const;

    Blocks blocks{1, 1, 1};
};

/// All with so many blocks for which the domain has room, by the area of their cuts. Of equals the
/// first spares x and then y, along which the values lie side by side.
std::vector<Decomposition> decompositions_of(const Domain& domain, int count);
/// The first of those, for as many of the ranks as there is one.
Decomposition decompose(const Domain& domain, int ranks);

/// Throws InputError unless it is such as `4x2` or `4x2x1`, with one block for each rank.
Decomposition parse_decomposition(const std::string& text, int ranks);
/// Throws InputError if its blocks are too thin.
void check_thickness(const Decomposition& decomposition, const Domain& domain);

/// What the blocks of a grid need of each other.
struct HaloRule {
    Patch::Corner points{1, 1, 1};
    Flags is_periodic{};
    int depth = 0;
    /// The layers that a block makes itself where it has no neighbour. They travel with its halos.
    Patch::Corner own_below{}, own_above{};
};

/// All that a block exchanges with one rank. The points are counted from the block's corner, and
/// the two ranks list them in the same order.
struct Border {
    int rank = 0;
    std::vector<Patch> sent{}, received{};
};

/// `side` is 0 for the low one. An axis that is periodic and not cut needs no neighbour.
bool has_neighbour(const Decomposition& decomposition, int rank, const Flags& is_periodic, int axis,
                   int side);
std::vector<Border> borders_of(const Decomposition& decomposition, int rank, const HaloRule& rule);

/// Up to six patches that make up `whole` together with `inner`.
std::vector<Patch> rim_around(const Patch& inner, Patch whole);

/// This rank's place in a run.
struct Partition {
    [[nodiscard]] Patch block(const Patch::Corner& points) const {
        return decomposition.block(ranks->rank(), points);
    }

    Ranks* ranks = &Ranks::alone();
    Decomposition decomposition{};
    bool is_given = false;  ///< by the user; else a solver of particles makes its own
};

}  // namespace whorl::grid
