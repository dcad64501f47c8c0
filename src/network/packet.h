#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "whorl/network.h"

namespace whorl::network {

using Cycle = std::int64_t;

inline constexpr std::array<std::string_view, 5> kind_names{"any", "read_request", "write_request",
                                                            "read_reply", "write_reply"};

inline bool is_request(PacketKind kind) {
    return kind == PacketKind::read_request || kind == PacketKind::write_request;
}
inline bool is_reply(PacketKind kind) {
    return kind == PacketKind::read_reply || kind == PacketKind::write_reply;
}

/// What has become of a packet.
enum class Fate : std::uint8_t {
    delivered,
    dead_source,  ///< its node's router is dead
    unreachable,  ///< no live link leads to its destination
    no_route,     ///< some do, but the routing function offered none of them
    cut,          ///< it was on a link or in a router as that died
    in_flight
};

inline constexpr std::size_t final_fates = 5;
inline constexpr std::array<std::string_view, final_fates + 1> fate_names{
    "delivered", "dead_source", "unreachable", "no_route", "cut", "in_flight"};

/// A place in the store of packets. It tells nothing about the packet, and is used again.
using PacketSlot = std::uint32_t;

inline constexpr PacketSlot no_packet = UINT32_MAX;

struct Packet {
    // Set by the traffic.
    int source = 0;
    int destination = 0;
    int size = 1;  ///< in flits
    std::int32_t priority = 0;
    Cycle created = 0;
    std::uint64_t payload = 0;
    std::uint8_t traffic_class = 0;
    std::uint8_t subnet = 0;
    PacketKind kind = PacketKind::any;
    bool is_marked = false;  ///< whether it counts towards the measured latency

    // Set by the engine.
    Fate fate = Fate::delivered;
    std::uint8_t choices = 0;  ///< of the route that is stored with it
    std::uint16_t hops = 0;
    int waypoint = 0;
    int arrived = 0;  ///< flits
    PacketSlot next_in_queue = no_packet;
    std::int32_t head_latency = 0;
    std::int64_t id = 0;
    std::int64_t first_flit_id = 0;
    Cycle injected = -1;  ///< of the head
};

/// Flits travel by value, with all that most routers need of their packet.
struct Flit {
    static constexpr unsigned head_mark = 1;
    static constexpr unsigned tail_mark = 2;
    static constexpr unsigned kind_shift = 2;

    PacketSlot packet = 0;
    std::uint32_t injected = 0;  ///< the low bits of the cycle
    std::uint32_t destination : 24 = 0;
    std::uint32_t phase : 8 = 0;
    std::uint16_t hops = 0;
    std::uint8_t vc = 0;
    std::uint8_t marks = 0;

    [[nodiscard]] bool is_head() const { return (marks & head_mark) != 0; }
    [[nodiscard]] bool is_tail() const { return (marks & tail_mark) != 0; }
    [[nodiscard]] std::size_t kind() const { return marks >> kind_shift; }
};

/// The priority of something by a count or a time, of which the lower wins.
inline std::int32_t seniority(std::int64_t count) {
    return static_cast<std::int32_t>(~count & INT32_MAX);
}

}  // namespace whorl::network
