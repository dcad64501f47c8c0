#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "device/buffer.h"
#include "neighbors/sphere_layout.h"

namespace whorl::neighbors {

inline constexpr std::size_t most_spheres = UINT32_MAX / ENTRY_UNIT - 2 * SPHERE_PADDING;

/// With absent spheres after the last, enough for a vector that begins there.
constexpr std::size_t padded(std::size_t spheres) {
    return ((spheres + SPHERE_PADDING / 4) / SPHERE_PADDING + 1) * SPHERE_PADDING;
}

/// For each sphere, all others whose surface is within a skin of its own, in the order of their
/// ids. There is no limit to a list's length, and spheres of very different sizes cost no more.
///
/// `sort` says in which order the spheres are to lie. The user moves them, and calls `build`.
class PairLists {
public:
    explicit PairLists(device::Device& device);
    ~PairLists();

    /// Returns how many of the first `count` places are present. The lists are still the old ones.
    std::size_t sort(const SphereGrid& grid, const device::Buffer<Quad>& places,
                     const device::Buffer<SphereTag>& tags, std::size_t count);
    /// Of each sphere, its new index. That of an absent one is beyond those that are present.
    [[nodiscard]] const device::Buffer<std::uint32_t>& destinations() const { return ranks_; }

    /// Of the moved and padded spheres. `scratch` has three Quads for each. Throws Error if the
    /// lists do not fit.
    void build(const device::Buffer<Quad>& places, const device::Buffer<SphereTag>& tags,
               std::span<const Exclusion> exclusions, device::Buffer<Quad>& scratch);

    /// The sum of the lists' lengths; and for each sphere, that of the lists before its own.
    [[nodiscard]] std::size_t length() const { return length_; }
    [[nodiscard]] const device::Buffer<std::uint32_t>& firsts() const { return firsts_; }

    /// See `list_start` in kernels/nearest.h. A slice has the lanes of a CPU's vector, or those of
    /// a GPU's warp. Its shorter lists are filled up with an absent sphere.
    [[nodiscard]] int slice_bits() const { return slice_bits_; }
    [[nodiscard]] const device::Buffer<std::uint32_t>& slices() const { return slices_; }
    [[nodiscard]] device::Buffer<std::uint32_t>& entries() { return entries_; }

    /// See UNCROWDED_PARTNERS. They are in no order, and stay until the next `sort`.
    [[nodiscard]] int crowded_count() const { return crowded_count_; }
    [[nodiscard]] const device::Buffer<std::uint32_t>& crowded() const { return buckets_; }

    [[nodiscard]] std::size_t bytes() const;

private:
    struct Kernels;

    device::Device& device_;
    std::unique_ptr<Kernels> kernels_;
    int slice_bits_;
    std::size_t count_ = 0;
    std::size_t length_ = 0;
    int crowded_count_ = 0;
    device::Buffer<std::uint32_t> counter_{device_, 1};
    device::Buffer<SphereGrid> grid_{device_, 1};
    device::Buffer<Exclusion> exclusions_{device_, 0};
    device::Buffer<std::uint32_t> buckets_{device_, 0}, ranks_{device_, 0}, starts_{device_, 0};
    device::Buffer<std::uint32_t> firsts_{device_, 0}, slices_{device_, 0}, entries_{device_, 0};
};

}  // namespace whorl::neighbors
