// The state of a running network, in flat arrays.
//
// The routers of all subnets have one numbering, and so have their ports. After those, each node
// has a port in each subnet. Neighbouring routers form a tile, which is small enough for the cache,
// and a run of tiles and of nodes forms a part, which is one thread's work for a cycle.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "network/engine/credits.h"
#include "network/engine/mail.h"
#include "network/engine/packet_store.h"
#include "network/engine/timetable.h"
#include "network/model.h"
#include "network/statistics.h"

namespace whorl::network {

class PacketRoll;

/// Numbers the input virtual channels of one block: the input times `vcs`, plus the channel.
using LaneIndex = std::uint16_t;

inline constexpr std::uint16_t none = UINT16_MAX;
inline constexpr int most_routers_of_tile = 64;

/// An input virtual channel. Its ports and its router count from the first of its block.
struct alignas(32) Lane {
    /// A head is routed while its lane is idle.
    enum class State : std::uint8_t { idle, allocating, active, discarding };

    std::uint32_t front = 0;  ///< of its flits, in the tile's slots
    std::uint32_t back = 0;
    std::uint16_t flits = 0;
    std::uint16_t router = 0;
    std::uint16_t first_port = 0;  ///< of the router
    std::uint16_t input = 0;
    std::uint16_t out_port = none;
    std::uint16_t granted_port = none;  ///< by the switch allocator
    std::uint16_t vc = 0;
    std::uint16_t out_vc = 0;
    Choice choice;  ///< the route, if that has just one choice
    std::uint8_t choices = 0;
    State state = State::idle;

    [[nodiscard]] int port_of(const Choice& one) const { return first_port + one.port; }
};

enum Stage : std::uint8_t { ROUTING, VC_ALLOCATION, SWITCH_ALLOCATION, HOLDING, STAGES };

/// The lanes that wait for a stage, in the order of their joining. A stage that takes more than a
/// cycle is not pipelined: newcomers wait until the batch that has been decided is due.
struct Queue {
    LaneIndex* lanes = nullptr;  ///< with room for all of the block, and one more
    std::uint16_t size = 0;
    std::uint16_t decided = 0;
    std::uint16_t due = 0;  ///< the low bits of the cycle
};

struct Router {
    int first_port = 0;
    int ports = 0;
    int number = 0;  ///< in the wiring
};

/// Routers that take each stage of a step together, as if they were one: long loops run far faster
/// than many short ones. It is a whole tile, or one router where that would change the results.
struct Block {
    std::array<Queue, STAGES> queues;
    int first_router = 0;
    int first_port = 0;
    int ports = 0;
    // Offsets of the allocators' memories.
    std::size_t vc_memory = 0;
    std::size_t switch_memory = 0;
    std::size_t speculative_memory = 0;

    [[nodiscard]] bool has_work() const {
        return (queues[ROUTING].size | queues[VC_ALLOCATION].size | queues[SWITCH_ALLOCATION].size |
                queues[HOLDING].size) != 0;
    }
};

/// A port's output.
struct Outlet {
    int target = -1;             ///< a port
    std::uint32_t postcode = 0;  ///< of its tile, and of the cycles from leaving to being stored
    std::uint32_t flits = 0;     ///< so far; it may wrap
};

/// A port's input.
struct Inlet {
    int origin = -1;  ///< a port
    std::uint32_t postcode =
        0;            ///< of its tile, and of a credit's cycles from leaving to being usable
    int router = -1;  ///< its own; none for a node
};

struct Slot {
    Flit flit;
    std::uint32_t next = 0;
    std::int32_t priority = 0;
};

/// The buffers of a tile's routers draw on one pool, in which the latest slots are used again.
struct alignas(64) Tile {
    std::vector<Slot> slots;
    std::vector<std::uint32_t> free_slots;  ///< as long as `slots`
    std::size_t free_count = 0;
    std::uint64_t busy_blocks = 0;
    int first_block = 0;

    /// Leaves at least so many free.
    void add_slots(std::size_t needed);
};

/// A thread's share of the network, and all that it writes besides that share's own state.
struct alignas(128) Part {
    Part(const Postcodes& codes, int classes)
        : flits(codes), credits(codes), in_flight(classes), latencies(classes) {}

    int first_tile = 0;
    int end_tile = 0;
    int first_node = 0;
    int end_node = 0;
    int node_tile = 0;  ///< the address of the mail for its nodes

    Mail<FlitArrival> flits;
    Mail<CreditArrival> credits;
    std::vector<PacketSlot> stock;
    Accounts accounts;
    std::vector<InFlight> in_flight;  ///< only the sum over the parts means something
    std::vector<Latencies> latencies;
    std::vector<Packet> outcomes;  ///< that have ended in this cycle, if they are kept
};

/// How many threads can have work.
int most_parts(const Model& model);

struct Fabric {
    /// Throws Error `no_memory` before it takes any.
    Fabric(const Model& the_model, int threads);
    Fabric(const Fabric&) = delete;
    Fabric& operator=(const Fabric&) = delete;

    [[nodiscard]] int nodes() const { return model.wiring().nodes(); }
    [[nodiscard]] int port_of_node(int subnet, int node) const {
        return router_ports + subnet * nodes() + node;
    }
    [[nodiscard]] bool is_node_port(int port) const { return port >= router_ports; }
    /// A router's port as the wiring numbers it.
    [[nodiscard]] int wired(int port) const { return port % model.wiring().ports(); }
    [[nodiscard]] int subnet_of(int port) const {
        return is_node_port(port) ? (port - router_ports) / nodes() : port / model.wiring().ports();
    }
    /// Of a node's port: router -1, and the node as the port.
    [[nodiscard]] Socket socket_of(int port) const {
        return is_node_port(port) ? Socket{-1, (port - router_ports) % nodes()}
                                  : model.wiring().socket(wired(port));
    }

    [[nodiscard]] std::size_t lane_index(int port, int vc) const {
        return static_cast<std::size_t>(port) * settings.vcs + vc;
    }
    [[nodiscard]] const Tile& tile_of(int router) const { return tiles[router >> tile_shift]; }
    /// The address of its mail.
    [[nodiscard]] int tile_of_port(int port) const;
    [[nodiscard]] const Block& block_of(int router) const { return blocks[router >> block_shift]; }
    [[nodiscard]] int most_block_ports() const {
        return model.wiring().most_ports() << block_shift;
    }
    [[nodiscard]] std::span<const Choice> choices_of(const Tile& tile, const Lane& lane) const {
        return {
            lane.choices == 1 ? &lane.choice : packets.choices(tile.slots[lane.front].flit.packet),
            lane.choices};
    }

    [[nodiscard]] Matrix vc_matrix(int ports) const {
        return {ports * settings.vcs, ports * settings.vcs};
    }
    [[nodiscard]] Matrix switch_matrix(int ports) const {
        return {ports * settings.input_speedup, ports * settings.output_speedup};
    }

    Random stream_of_node(int node) {
        return model.has_stream_per_node ? Random(own_streams[node]) : Random(shared_streams);
    }
    Random stream_of_router(int router) { return stream_of_node(nodes() + router); }

    /// Null unless pairs are counted.
    PairCounts* pair_of(const Packet& packet) {
        if (pair_counts.empty()) return nullptr;
        const std::size_t pair =
            static_cast<std::size_t>(packet.source) * nodes() + packet.destination;
        return &pair_counts[pair * model.classes + packet.traffic_class];
    }

    /// Finds the route of a head at the router of input `port`, and returns its number of choices.
    int route(Flit& head, int port, Random random, Choice* choices, Part& part);
    /// Closes the accounts of a packet and frees its slot.
    void end(PacketSlot slot, Fate fate, Part& part);

    /// Calls `take` with each list that a part has sent to a tile for this cycle.
    template <class Arrival, class Take>
    void collect(Mail<Arrival> Part::*mail, Part& receiver, int tile, const Take& take) {
        const std::uint32_t code = postcodes.of(now, tile);
        for (const Part& sender : parts) take((sender.*mail).due(code));
        (receiver.*mail).discard(code);
    }
    /// Of the last cycle, which all parts have read by now.
    void discard_mail(Part& part) const;

    // For a checkpoint: all but what the parts count, and what Routers and Terminals keep.
    void keep(Archive& archive);
    void keep_bulk(Tapes& tapes, PacketRoll& roll);

    const Model& model;
    const RouterSettings& settings;
    Cycle now = 0;
    StepClock clock;
    int router_ports;
    int tile_shift;  ///< from a router to its tile
    int block_shift;

    std::vector<Router> routers;
    std::vector<Outlet> outlets;
    std::vector<Inlet> inlets;
    std::vector<Lane> lanes;
    std::vector<Block> blocks;
    std::vector<LaneIndex> queued_lanes;
    std::vector<Tile> tiles;
    Postcodes postcodes{0, 1};
    std::vector<Part> parts;
    Credits credits;
    PacketStore packets;
    std::optional<Timetable> timetable;
    std::optional<Health> health;  ///< if anything is amiss, or the routing asks for it

    std::vector<std::uint16_t> allocator_memory;
    std::vector<std::uint16_t> first_vcs;  ///< of each row of a switch: whose turn it is
    std::vector<std::uint16_t> held_rows;  ///< likewise: whether a packet holds it
    std::vector<std::uint16_t> held_columns;
    std::vector<std::uint8_t> piggyback_turns;  ///< of each output and class
    std::vector<PacketSlot> lane_owners;        ///< kept only if a fault will have to find them

    SharedStreams shared_streams;
    std::vector<std::uint64_t> own_streams;  ///< of the nodes, then of the routers

    bool counts_rates = true;
    bool measures_unmarked = true;
    bool keeps_outcomes = false;
    std::vector<NodeCounts> node_counts;  ///< by node, then class
    std::vector<PairCounts>
        pair_counts;  ///< by source, destination and class; empty unless asked for
};

}  // namespace whorl::network
