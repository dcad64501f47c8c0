#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "core/ranks.h"
#include "device/kernel.h"
#include "grid/shared_outbox.h"
#include "grid/volume_layout.h"

namespace whorl::grid {

/// The messages of a halo, whether of grid points or of particles. Kernels pack them, they travel
/// between `start` and `finish` while the device does other work, and kernels unpack them. Between
/// ranks that share their outboxes, only the word travels that they are packed.
class Exchange {
public:
    /// The items from `first` to before `end`, of all that lie link after link. Item n has its
    /// place n in `message`.
    struct Leg {
        std::size_t first, end;
        device::Untyped message;
    };
    using Mover = std::function<void(const Leg&)>;

    Exchange(device::Device& device, Ranks& ranks)
        : device_(device), ranks_(ranks), shared_(device, ranks) {}

    /// All ranks call it together. Two have one link, which both list, or none.
    void plan(std::vector<Link> links, std::size_t largest_item_bytes);
    /// Whether some items have a way to go, during which other work is worth doing.
    [[nodiscard]] bool takes_time() const { return takes_time_; }

    /// Waits for the device to have packed.
    void start(std::size_t item_bytes, const Mover& pack);
    void finish(const Mover& unpack);
    [[nodiscard]] bool is_under_way() const { return is_under_way_; }

private:
    void make_room(device::Buffer<Storage>& box, std::size_t bytes);
    [[nodiscard]] std::vector<Ranks::Parcel> parcels(device::Buffer<Storage>& box,
                                                     std::size_t Link::*items, std::byte* words);

    device::Device& device_;
    Ranks& ranks_;
    std::vector<Link> links_;
    SharedOutbox shared_;
    bool takes_time_ = false;
    device::Buffer<Storage> outbox_{device_, 0}, inbox_{device_, 0};
    std::vector<std::byte> words_;  ///< one to and one from each link

    int turn_ = 0;
    std::size_t item_bytes_ = 0;
    Ranks::Pending pending_;
    bool is_under_way_ = false;
};

}  // namespace whorl::grid
