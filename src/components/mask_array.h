// From an array of cells on the host to its labels.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "components/mask_rule.h"
#include "device/buffer.h"
#include "io/array.h"

namespace whorl::components {

struct LabelledMask {
    device::Buffer<std::uint32_t> labels;  ///< 0, or from 1 in the order of their first cells
    std::vector<std::uint64_t> sizes;      ///< of label 1 and on
    double seconds = 0;                    ///< on the device, from cells to labels
};

/// Throws InputError unless `cells` is a mask in 2D or 3D that fits the rule.
LabelledMask label_mask(device::Device& device, const io::Array& cells, const MaskRule& rule);

/// The same labels by a plain flood fill, which shares no code with the kernels.
std::vector<std::uint32_t> flood_mask(const io::Array& cells, const MaskRule& rule);

/// Where a component lies along one axis. Across a periodic face `low` is above `high`, and the
/// centroid is that of the component in one piece, wrapped to below the axis's length. One that is
/// at every place along an axis has no such piece: it gets what it would on an open axis.
struct Reach {
    double centroid = 0;  ///< the mean of its cells' indices
    std::int64_t low = 0;
    std::int64_t high = 0;  ///< of its last cell
};

/// For each label from 1 to `count`, one for each axis.
std::vector<Reach> measure_regions(std::span<const std::uint32_t> labels, std::size_t count,
                                   std::span<const std::int64_t> shape,
                                   const std::array<bool, 3>& periodic);

}  // namespace whorl::components
