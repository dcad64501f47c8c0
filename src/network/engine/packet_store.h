#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "network/packet.h"
#include "network/routing.h"

namespace whorl::network {

/// The packets in flight. It grows only between cycles, so threads take no lock: each part has a
/// stock of free slots that lasts it a cycle.
class PacketStore {
public:
    explicit PacketStore(int most_choices) : most_choices_(most_choices) {}

    Packet& operator[](PacketSlot slot) { return packets_[slot]; }
    const Packet& operator[](PacketSlot slot) const { return packets_[slot]; }
    /// With the free slots, whose fate is not `in_flight`.
    [[nodiscard]] std::span<const Packet> all() const { return packets_; }

    /// The route of a packet's head, if its virtual channel cannot hold that.
    Choice* choices(PacketSlot slot) { return &choices_[slot * most_choices_]; }
    [[nodiscard]] const Choice* choices(PacketSlot slot) const {
        return &choices_[slot * most_choices_];
    }

    /// Leaves at least `needed` slots in the stock, and not far more.
    void restock(std::vector<PacketSlot>& stock, std::size_t needed) {
        constexpr std::size_t slack = 256;
        if (stock.size() >= needed && stock.size() <= needed + 4 * slack) return;
        while (stock.size() > needed + slack) move_one(stock, spares_);
        while (stock.size() < needed + slack && !spares_.empty()) move_one(spares_, stock);
        while (stock.size() < needed + slack) {
            stock.push_back(static_cast<PacketSlot>(packets_.size()));
            packets_.emplace_back();
        }
        choices_.resize(packets_.size() * most_choices_);
    }

private:
    static void move_one(std::vector<PacketSlot>& from, std::vector<PacketSlot>& to) {
        to.push_back(from.back());
        from.pop_back();
    }

    std::size_t most_choices_;
    std::vector<Packet> packets_;
    std::vector<Choice> choices_;
    std::vector<PacketSlot> spares_;
};

}  // namespace whorl::network
