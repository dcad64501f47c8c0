// From pieces that touch to structures, in a box that may wrap.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace whorl::analysis {

using Triple = std::array<double, 3>;
using Periods = std::array<int, 3>;

/// Some cells, or a particle.
struct Piece {
    std::int64_t size = 0;
    std::int64_t first = 0;  ///< the place of its first cell or particle among all
    double peak = 0;
    Triple sum{};  ///< of their centres
    Triple low{}, high{};
};

struct Frame {
    Triple low{}, high{};
    std::array<bool, 3> is_periodic{};
};

/// Across a periodic face it is measured in one piece, unless it meets its own image.
struct Structure {
    std::int64_t size = 0;
    double mass = 0, peak = 0;
    Triple centroid{}, extent{};
    std::array<bool, 3> spans{};  ///< from wall to wall, or to its own image
};

class Joiner {
public:
    struct Joined {
        std::vector<Structure> structures;  ///< in the order of their first members, without a mass
        std::vector<std::uint32_t> numbers;  ///< of each piece's, from 1; 0 if that is too small
    };

    explicit Joiner(std::size_t pieces);

    /// `a` touches the image of `b` that lies so many periods from it.
    void link(std::uint32_t a, std::uint32_t b, const Periods& periods);
    [[nodiscard]] Joined join(std::span<const Piece> pieces, const Frame& frame,
                              std::int64_t min_size);

private:
    struct Member {
        std::uint32_t parent = 0;
        Periods periods{};            ///< to its image that belongs with its parent
        std::array<bool, 3> winds{};  ///< of a root
    };

    /// Makes the root its parent.
    const Member& flattened(std::uint32_t piece);

    std::vector<Member> members_;
    std::vector<std::uint32_t> path_;
};

}  // namespace whorl::analysis
