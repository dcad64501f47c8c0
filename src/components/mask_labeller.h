#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "components/mask_rule.h"
#include "device/kernel.h"

namespace whorl::components {

/// Labels masks of one shape whose cells are already on a device.
///
/// It has room for as many runs of like cells as noise makes, in about 1.5 bytes a cell, and
/// allocates again only for a mask with more runs than that and than any before.
class MaskLabeller {
public:
    /// Throws what `check_mask` does, and Error `no_memory` unless the labels would fit too.
    MaskLabeller(device::Device& device, std::span<const std::int64_t> shape, io::Element element,
                 const MaskRule& rule);
    ~MaskLabeller();

    /// Gives each cell 0, or its component's number from 1 in the order of their first cells.
    /// `cells` are in C order. Throws InputError if they make about 2^32 runs or more.
    /// If `labels` is `blank`, as a new buffer is, a CPU does not write the background.
    void label(device::Untyped cells, device::Buffer<std::uint32_t>& labels, bool blank = false);

    /// The components of the last mask. Waits for the device.
    [[nodiscard]] std::size_t count() const;
    /// The cells of each.
    [[nodiscard]] std::vector<std::uint64_t> sizes() const;

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

}  // namespace whorl::components
