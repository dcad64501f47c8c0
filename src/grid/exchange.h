#pragma once

#include <cstddef>
#include <vector>

#include "core/ranks.h"
#include "device/buffer.h"
#include "grid/volume_layout.h"

namespace whorl::grid {

/// The messages of a halo, whether of grid points or of particles. A kernel packs the outbox, they
/// travel between `start` and `finish` while the device does other work, and a kernel unpacks the
/// inbox. In both boxes the items lie link after link.
class Exchange {
public:
    struct Link {
        int rank = 0;
        std::size_t sent = 0, received = 0;  ///< items
    };

    Exchange(device::Device& device, Ranks& ranks) : device_(device), ranks_(ranks) {}

    void plan(std::vector<Link> links, std::size_t largest_item_bytes);
    [[nodiscard]] device::Buffer<Storage>& outbox() { return outbox_; }
    [[nodiscard]] device::Buffer<Storage>& inbox() { return inbox_; }

    /// Waits for the device to have packed.
    void start(std::size_t item_bytes);
    void finish();
    [[nodiscard]] bool is_under_way() const { return is_under_way_; }

private:
    void make_room(device::Buffer<Storage>& box, std::size_t bytes);

    device::Device& device_;
    Ranks& ranks_;
    std::vector<Link> links_;
    device::Buffer<Storage> outbox_{device_, 0}, inbox_{device_, 0};
    Ranks::Pending pending_;
    bool is_under_way_ = false;
};

}  // namespace whorl::grid
