#pragma once

#include <cstddef>
#include <map>
#include <span>

#include "core/ranks.h"
#include "device/device.h"

namespace whorl::grid {

/// What two ranks send each other in every exchange, counted in items.
struct Link {
    int rank = 0;
    std::size_t sent = 0, received = 0;
};

/// An outbox that the neighbours on this machine unpack from where it lies, and theirs. Each has
/// two halves, which take turns: by the time that a rank packs into one again, it has had a later
/// message from each neighbour, who is thus done with it.
class SharedOutbox {
public:
    SharedOutbox(device::Device& device, Ranks& ranks);

    /// All ranks call it together. The items lie link after link.
    void plan(std::span<const Link> links, std::size_t largest_item_bytes);
    /// Whether this rank and that one can read each other's.
    [[nodiscard]] bool reaches(int rank) const { return theirs_.contains(rank); }

    [[nodiscard]] const void* own_half(int turn) const { return half_of(own_, turn); }
    /// Where the items for this rank begin.
    [[nodiscard]] const std::byte* delivery(int rank, int turn, std::size_t item_bytes) const;

private:
    struct Offer {
        int node;
        device::Ticket ticket;
        std::size_t first_item;
    };
    struct Opened {
        device::SharedMemory memory;
        std::size_t first_item;
    };

    static const std::byte* half_of(const device::SharedMemory& memory, int turn);
    void open(int rank, const Offer& offer, std::map<int, Opened>& earlier);

    device::Device& device_;
    Ranks& ranks_;
    bool is_wanted_;
    device::SharedMemory own_;
    std::map<int, Opened> theirs_;
};

}  // namespace whorl::grid
