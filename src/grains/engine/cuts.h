#pragma once

#include <cmath>
#include <span>
#include <utility>
#include <vector>

#include "grains/particle.h"
#include "grid/decomposition.h"

namespace whorl::grains {

inline constexpr Territory everywhere{{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL},
                                      {HUGE_VAL, HUGE_VAL, HUGE_VAL}};
inline constexpr Territory no_land{};

/// Which part of space is each rank's. Space is cut into slabs along x, each slab by itself into
/// beams along y, and each beam into blocks along z. So any heap can be shared out evenly.
class Cuts {
public:
    /// Gives each rank as many of the `centres`, of which each has some.
    static Cuts balanced(std::span<const Triple> centres, const grid::Partition& partition,
                         const Periods& periods);

    [[nodiscard]] int count() const { return decomposition_.count(); }
    [[nodiscard]] const grid::Blocks& blocks() const { return decomposition_.blocks; }
    [[nodiscard]] int owner_of(const Triple& point) const;
    /// The outermost reach to infinity.
    [[nodiscard]] Territory territory_of(int rank) const;

    void keep(auto& archive) { archive("blocks", decomposition_.blocks)("cuts", cuts_); }

private:
    /// The place along the first `axes`, and the number of that slab, beam or block.
    [[nodiscard]] std::pair<grid::Blocks, int> locate(const Triple& point, int axes) const;
    [[nodiscard]] std::span<const double> cuts_within(int piece, int axis) const;
    void cut_along(int axis, std::span<const Triple> centres, Ranks& ranks);

    grid::Decomposition decomposition_;
    std::array<std::vector<double>, 3> cuts_;  ///< by axis, and piece after piece
};

}  // namespace whorl::grains
