#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "network/packet.h"

namespace whorl::network {

struct FlitArrival {
    Flit flit;
    int port = 0;
};

struct CreditArrival {
    int port = 0;
    int vc = 0;
};

/// What one part of the network has put on the links, by the cycle and the tile of its arrival.
/// This stands for all channels. Only that part writes; a list is read by the tile's part.
template <class Arrival>
class Mail {
public:
    /// `horizon` is the most cycles from now that an arrival can be.
    Mail(int horizon, int tiles)
        : mask_(cycles_kept(horizon) - 1), tiles_(tiles), lists_(cycles_kept(horizon) * tiles_) {}

    static double bytes(int horizon, int tiles) {
        return 1.0 * sizeof(List) * cycles_kept(horizon) * tiles;
    }

    Arrival& post(Cycle cycle, int tile, const Arrival& arrival) {
        List& list = lists_[index(cycle, tile)];
        if (list.capacity() == 0 && !spares_.empty()) [[unlikely]] {
            list = std::move(spares_.back());
            spares_.pop_back();
        }
        return list.emplace_back(arrival);
    }

    [[nodiscard]] std::span<const Arrival> due(Cycle cycle, int tile) const {
        return lists_[index(cycle, tile)];
    }

    /// The room goes to the next list that needs some, while it is still in the cache.
    void discard(Cycle cycle, int tile) {
        List& list = lists_[index(cycle, tile)];
        if (list.capacity() == 0) return;
        list.clear();
        spares_.push_back(std::exchange(list, {}));
    }

    void discard(Cycle cycle) {
        for (std::size_t tile = 0; tile < tiles_; ++tile) discard(cycle, static_cast<int>(tile));
    }

    /// Shows each arrival to `is_removed`.
    template <class IsRemoved>
    void remove_if(const IsRemoved& is_removed) {
        for (List& list : lists_) std::erase_if(list, is_removed);
    }

    template <class Visit>
    void for_each(const Visit& visit) const {
        for (const List& list : lists_) std::ranges::for_each(list, visit);
    }

private:
    using List = std::vector<Arrival>;

    /// With the last cycle, whose lists other parts have read and their owner has yet to discard.
    static std::size_t cycles_kept(int horizon) { return std::bit_ceil(horizon + 2U); }

    [[nodiscard]] std::size_t index(Cycle cycle, int tile) const {
        return (cycle & mask_) * tiles_ + tile;
    }

    std::size_t mask_;
    std::size_t tiles_;
    std::vector<List> lists_;
    std::vector<List> spares_;
};

}  // namespace whorl::network
