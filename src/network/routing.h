// What a routing function is given, and what it gives back.
#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "network/random.h"
#include "network/tape.h"

namespace whorl::network {

class Credits;
class Health;
class Wiring;

/// Virtual channels from `first` to `last`.
struct VcRange {
    int first = 0;
    int last = 0;

    [[nodiscard]] int size() const { return last - first + 1; }
    [[nodiscard]] bool contains(int vc) const { return vc >= first && vc <= last; }
    /// Without the `dropped` lowest or highest.
    [[nodiscard]] VcRange half(bool upper, int dropped) const {
        return upper ? VcRange{first + dropped, last} : VcRange{first, last - dropped};
    }
    /// Of an odd number, both halves have the middle one.
    [[nodiscard]] VcRange half(bool upper) const { return half(upper, size() / 2); }
    /// One of `count` equal shares.
    [[nodiscard]] VcRange share(int index, int count) const {
        const int each = size() / count;
        return {first + index * each, first + (index + 1) * each - 1};
    }
    /// The one at `offset` from the first.
    [[nodiscard]] VcRange only(int offset) const { return {first + offset, first + offset}; }
};

/// A way on for a packet: a port, and the virtual channels that it may take there.
struct Choice {
    enum class Terms : std::uint8_t {
        none,
        if_it_fits,  ///< only a channel that is empty, or has room for the whole packet
        last_resort  ///< only while no earlier choice has a free channel
    };

    std::uint16_t port = 0;
    std::uint8_t first_vc = 0;
    std::uint8_t last_vc = 0;
    std::uint8_t priority = 0;
    Terms terms = Terms::none;

    [[nodiscard]] VcRange vcs() const { return {first_vc, last_vc}; }
    void keep(Tape& tape) { tape(port, first_vc, last_vc, priority, terms); }
};

/// The head of a packet at a router.
struct Hop {
    // Not an aggregate: GCC would first clear one by a slow string instruction.
    Hop(int& of_packet, Random stream) : waypoint(of_packet), random(stream) {}

    int router = 0;
    int input = 0;
    int vc = 0;              ///< on which it came
    bool from_node = false;  ///< whether this is its first router
    int destination = 0;     ///< a node
    VcRange vcs;             ///< those of its kind of packet
    int phase = 0;           ///< from 0 to 255; goes with the packet, and starts as 0
    int& waypoint;           ///< goes with the packet too
    Random random;

    /// The credits in use at an output, which tell how congested it is.
    [[nodiscard]] int congestion(int port) const;
    /// Whether an output is dead, or flagged by `link_failures`.
    [[nodiscard]] bool is_faulty(int port) const;

    /// A packet that is offered nothing is lost.
    void offer(int port, VcRange range, int priority = 0,
               Choice::Terms terms = Choice::Terms::none) {
        choices[offered++] = {
            static_cast<std::uint16_t>(port), static_cast<std::uint8_t>(range.first),
            static_cast<std::uint8_t>(range.last), static_cast<std::uint8_t>(priority), terms};
    }

    // The engine's side.
    Choice* choices = nullptr;
    int offered = 0;
    const Credits* credits = nullptr;  ///< null to try a route under any congestion
    int first_port = 0;                ///< of the router, in `credits`
    const Health* health = nullptr;
    bool met_defect = false;  ///< one of BookSim's that is kept has changed this route
};

struct Routing {
    std::function<void(Hop&)> route;
    int least_vcs = 1;
    int most_choices = 1;
    /// Whether it neither draws nor asks for `congestion`. Saying so only makes it faster.
    bool is_fixed = false;
    /// Whether it asks for `congestion` beyond a packet's first router.
    bool senses_en_route = false;
    /// The channels on which a packet may enter the network, if not all those of its kind.
    std::function<VcRange(int destination, VcRange, Random)> entry_vcs{};
    bool reads_fault_flags = false;
    bool ignores_packet_kinds = false;
    /// BookSim keeps only the first choice of each priority.
    bool keeps_all_choices = false;

    /// Only for a function that routes around dead links: called before the run, and whenever
    /// something has died. Packets on the first channel of their kind then start again.
    std::function<void(const Health&)> reconfigure{};
};

/// Calls the function, and leaves in `hop` the choices that count.
void find_route(const Routing& routing, Hop& hop);

/// Moves the choices that lead over live links to the front, and returns their number.
int keep_live(const Health& health, int router, std::span<Choice> choices);

/// Amid faults, a packet that has made so many hops is going round in circles, and is given up.
int most_hops(const Wiring& wiring);

}  // namespace whorl::network
