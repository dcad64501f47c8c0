#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "network/engine/engine.h"
#include "network/traffic/mailboxes.h"
#include "network/traffic/playback.h"
#include "whorl/network.h"

namespace whorl::network {

/// A network whose traffic a program gives. This is `whorl::Network`, whose contract it has.
class Host {
public:
    Host(const Config& config, const NetworkOptions& options);

    [[nodiscard]] int devices() const { return static_cast<int>(node_of_device_.size()); }
    [[nodiscard]] Cycle cycle() const { return engine_.now(); }
    [[nodiscard]] bool is_busy() const { return unpopped_ > 0 || engine_.has_flits_in_flight(); }

    [[nodiscard]] bool has_room(int source, std::size_t bytes) const;
    void push(const Message& message);
    void advance();
    std::optional<Message> pop(int destination);
    std::optional<Message> pop_lost();

private:
    [[nodiscard]] int node_of(int device) const;
    Message take_message(std::uint64_t ticket);

    Model model_;
    bool has_kinds_;
    int first_memory_;
    std::vector<int> node_of_device_;
    PacketFormat format_;
    int input_slots_;
    Engine engine_;
    Mailboxes mailboxes_;

    /// The messages under way, by the payloads of their packets.
    std::vector<Message> messages_;
    std::vector<std::uint64_t> free_tickets_;
    std::int64_t pushed_ = 0;
    std::int64_t unpopped_ = 0;
    std::deque<Message> lost_;
};

}  // namespace whorl::network
