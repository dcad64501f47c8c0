// From an array of cells on the host to its labels.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "device/buffer.h"
#include "io/array.h"

namespace whorl::components {

struct MaskRule {
    int connectivity = 0;             ///< 4, 8, 6, 18 or 26; 0 for faces only
    std::array<bool, 3> periodic{};   ///< by the array's axes
    bool binary = false;              ///< all values but 0 join, not just equal ones
    std::optional<double> threshold;  ///< the values above it join; real ones need it
};

struct LabelledMask {
    device::Buffer<std::uint32_t> labels;  ///< 0, or from 1 in the order of their first cells
    std::vector<std::uint64_t> sizes;      ///< of label 1 and on
    double seconds = 0;                    ///< on the device, without the copies
};

/// Throws InputError unless `cells` is a mask in 2D or 3D that fits the rule.
LabelledMask label_mask(device::Device& device, const io::Array& cells, const MaskRule& rule);

/// The same labels by a plain flood fill, which shares no code with the kernels.
std::vector<std::uint32_t> flood_mask(const io::Array& cells, const MaskRule& rule);

/// Where a component lies along one axis. Across a periodic face `low` is above `high`.
struct Reach {
    double centroid = 0;
    std::int64_t low = 0;
    std::int64_t high = 0;  ///< of its last cell
};

/// For each label from 1 to `count`, one for each axis.
std::vector<Reach> measure_regions(std::span<const std::uint32_t> labels, std::size_t count,
                                   std::span<const std::int64_t> shape,
                                   const std::array<bool, 3>& periodic);

}  // namespace whorl::components
