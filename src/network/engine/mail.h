#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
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

/// Numbers the lists of a Mail by cycle and tile, in such a way that adding an address with a delay
/// to that of a departure gives the arrival's.
class Postcodes {
public:
    /// `horizon` is the most cycles from now that an arrival can be.
    Postcodes(int horizon, int tiles)
        : tile_bits_(static_cast<int>(std::bit_width(tiles - 1U))),
          // With the last cycle, which other parts have read and the sender has yet to discard.
          count_(std::bit_ceil(horizon + std::size_t{2}) << tile_bits_) {}

    [[nodiscard]] std::uint32_t of(Cycle cycle, int tile = 0) const {
        return (static_cast<std::uint32_t>(cycle) << tile_bits_) + tile;
    }
    [[nodiscard]] std::size_t count() const { return count_; }
    /// How many cycles, from now on, can have arrivals.
    [[nodiscard]] int cycles_ahead() const { return static_cast<int>(count_ >> tile_bits_) - 1; }

private:
    int tile_bits_;
    std::size_t count_;
};

/// What one part of the network has put on the links, by the cycle and the tile of its arrival.
/// This stands for all channels. Only that part writes; a list is read by the tile's part.
template <class Arrival>
class Mail {
public:
    explicit Mail(const Postcodes& codes) : mask_(codes.count() - 1), lists_(codes.count()) {}

    static double bytes(const Postcodes& codes) { return 1.0 * sizeof(List) * codes.count(); }

    /// Returns the place to fill in.
    Arrival& post(std::uint32_t code) {
        List& list = lists_[code & mask_];
        if (list.end == list.room.data() + list.room.size()) [[unlikely]]
            make_room(list);
        return *list.end++;
    }

    [[nodiscard]] std::span<const Arrival> due(std::uint32_t code) const {
        return lists_[code & mask_].arrivals();
    }

    /// The room goes to the next list that needs some, while it is still in the cache.
    void discard(std::uint32_t code) {
        List& list = lists_[code & mask_];
        if (std::exchange(list.end, nullptr)) spares_.push_back(std::exchange(list.room, {}));
    }

    /// Shows each arrival to `is_removed`.
    template <class IsRemoved>
    void remove_if(const IsRemoved& is_removed) {
        for (List& list : lists_) list.end = std::remove_if(list.room.data(), list.end, is_removed);
    }

    template <class Visit>
    void for_each(const Visit& visit) const {
        for (const List& list : lists_) std::ranges::for_each(list.arrivals(), visit);
    }

private:
    struct List {
        std::vector<Arrival> room;
        Arrival* end = nullptr;

        [[nodiscard]] std::span<const Arrival> arrivals() const {
            return {room.data(), static_cast<const Arrival*>(end)};
        }
    };

    [[gnu::noinline]] void make_room(List& list) {
        const std::size_t size = list.room.size();
        if (size == 0 && !spares_.empty()) {
            list.room = std::move(spares_.back());
            spares_.pop_back();
        } else {
            list.room.reserve(size + size / 2 + 8);
            list.room.resize(list.room.capacity());
        }
        list.end = list.room.data() + size;
    }

    std::uint32_t mask_;
    std::vector<List> lists_;
    std::vector<std::vector<Arrival>> spares_;
};

}  // namespace whorl::network
