#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <memory>
#include <vector>

#include "network/topology.h"

namespace whorl::network {

/// The coordinates of a mesh or a torus, whose nodes and routers have the same numbers.
/// Port 2d faces up dimension d, port 2d + 1 faces down, and the last one is the node's.
class Cube {
public:
    explicit Cube(std::vector<int> radices);

    [[nodiscard]] const std::vector<int>& radices() const { return radices_; }
    [[nodiscard]] int dimensions() const { return static_cast<int>(radices_.size()); }
    [[nodiscard]] int radix(int dimension) const { return radices_[dimension]; }
    [[nodiscard]] int stride(int dimension) const { return strides_[dimension]; }
    [[nodiscard]] int nodes() const { return static_cast<int>(codes_.size()); }

    [[nodiscard]] int node_port() const { return 2 * dimensions(); }
    static int port(int dimension, bool upwards) { return 2 * dimension + (upwards ? 0 : 1); }

    [[nodiscard]] int digit(int node, int dimension) const {
        const Field& field = fields_[dimension];
        return static_cast<int>(codes_[node] >> field.shift & field.mask);
    }
    /// Across the rim, the one on the other side.
    [[nodiscard]] int neighbour(int node, int dimension, bool upwards) const;

    /// The lowest and the highest dimension in which two different nodes differ.
    [[nodiscard]] int first_difference(int one, int other) const {
        return dimension_of_bit_[std::countr_zero(codes_[one] ^ codes_[other])];
    }
    [[nodiscard]] int last_difference(int one, int other) const {
        return dimension_of_bit_[std::bit_width(codes_[one] ^ codes_[other]) - 1];
    }

private:
    struct Field {
        int shift = 0;
        std::uint64_t mask = 0;
    };

    std::vector<int> radices_;
    std::vector<int> strides_;
    std::vector<Field> fields_;
    /// Each node's digits in fields of bits, so that routing needs no division.
    std::vector<std::uint64_t> codes_;
    std::array<std::uint8_t, 64> dimension_of_bit_{};
};

using SharedCube = std::shared_ptr<const Cube>;

/// With a share of the virtual channels for each destination.
inline VcRange own_vcs(const Cube& cube, int destination, VcRange vcs) {
    return vcs.share(destination, cube.nodes());
}

std::vector<NamedRouting> mesh_routings(const SharedCube& cube, bool repair_defects);
std::vector<NamedRouting> torus_routings(const SharedCube& cube);

/// The outputs that `link_failures` flags. Fewer than `count`, if BookSim would give up.
std::vector<Socket> pick_link_failures(const Cube& cube, int count, Random random);

}  // namespace whorl::network
