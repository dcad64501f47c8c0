#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "network/engine/bid_list.h"
#include "network/engine/bit_set.h"
#include "network/engine/fabric.h"

namespace whorl::network {

/// Runs the input-queued routers of one part, a block at a time. In a step both allocations are
/// first decided from the state as it is. Then routes, virtual channels, held and new crossings of
/// the switch are committed, each in the order in which their lanes joined the list.
class Routers {
public:
    Routers(Fabric& fabric, Part& part);

    void run_cycle();

    /// Takes the flits of some packets out of the buffers, frees what they hold, and has all other
    /// heads look at their routes again. Between cycles, after a fault.
    void excise(const std::function<bool(PacketSlot)>& is_removed);

    /// Between cycles. It reads only into empty routers.
    void keep_bulk(Tapes& tapes, PacketRoll& roll);

private:
    using Batch = std::span<LaneIndex>;

    // Besides ports and `none`, in `granted_port`.
    static constexpr std::uint16_t stalled =
        none - 1;  ///< a head may bid, but its grant will not count
    static constexpr std::uint16_t holding = none - 2;

    // routers.cpp: arrivals, the step, routing and departures.
    void take_arrivals(int tile);
    void enlist(Batch batch);
    void store(Lane& lane, const Flit& flit);
    /// Valid until the next is stored.
    const Flit& pop(Lane& lane);
    void visit(int block);
    void step();
    template <class Decide>
    Batch advance(Stage stage, int delay, const Decide& decide);
    Batch take(Stage stage, int count);
    Batch sorted_by_router(Batch batch);
    void begin_packet(LaneIndex index, Lane& lane);
    void route(LaneIndex index, Lane& lane);
    void adopt_route(LaneIndex index, Lane& lane, std::span<Choice> choices);
    void split_by_next_output(Lane& lane);
    void discard(LaneIndex index, Lane& lane);
    void return_credit(const Lane& lane);
    void route_ahead(Flit& head, const Lane& lane, int next_port);
    void forward(Lane& lane);
    [[nodiscard]] std::int32_t weigh(const Lane& lane) const;

    /// Visits each of the part's, and calls `work` with its place in the tile.
    template <class Work>
    void for_each_block(const Work& work) {
        const int per_tile = 1 << (fabric_.tile_shift - fabric_.block_shift);
        const int end =
            std::min(part_.end_tile * per_tile, static_cast<int>(fabric_.blocks.size()));
        for (int block = part_.first_tile * per_tile; block < end; ++block) {
            tile_ = &fabric_.tiles[block / per_tile];
            visit(block);
            work(block % per_tile);
        }
    }

    void hold_auction(Allocator& allocator, Matrix matrix, std::size_t memory, BidList& bids,
                      bool has_single_columns) {
        allocator.allocate({matrix, bids.all(), has_single_columns,
                            fabric_.allocator_memory.data() + memory,
                            fabric_.stream_of_router(block_->first_router)});
    }

    void join(Stage stage, LaneIndex index, bool wanted = true) {
        Queue& queue = block_->queues[stage];
        queue.lanes[queue.size] = index;
        queue.size += wanted ? 1 : 0;
    }

    /// Gives each lane of a batch a mark, of which `gather` tests one bit. The two are apart, since
    /// a store whose place depends on the last test would hold up the loads for the next.
    template <class MarkOf>
    void mark(Batch batch, const MarkOf& mark_of) {
        std::ranges::transform(batch, marks_.begin(),
                               [&](LaneIndex index) { return mark_of(lanes_[index]); });
    }

    Batch gather(Batch batch, int bit, LaneIndex* first) const {
        LaneIndex* end = first;
        const std::uint16_t* marks = marks_.data();
        for (const LaneIndex index : batch) {
            *end = index;
            end += *marks++ >> bit & 1;
        }
        return {first, end};
    }

    /// The lanes that pass a test, without a branch. Valid until the next call.
    template <class Test>
    Batch select(Batch batch, const Test& passes) {
        mark(batch, passes);
        return gather(batch, 0, selected_.data());
    }

    [[nodiscard]] std::int32_t priority_of(const Lane& lane) const {
        return settings_.priority == Priority::none ? 0 : weigh(lane);
    }
    [[nodiscard]] Flit& front_of(const Lane& lane) const { return slots_[lane.front].flit; }
    [[nodiscard]] int router_of(const Lane& lane) const {
        return block_->first_router + lane.router;
    }
    [[nodiscard]] Random stream_of(const Lane& lane) const {
        return fabric_.stream_of_router(router_of(lane));
    }
    [[nodiscard]] std::span<const Choice> choices_of(const Lane& lane) const {
        return fabric_.choices_of(*tile_, lane);
    }
    /// Likewise, to be changed.
    [[nodiscard]] std::span<Choice> own_choices(Lane& lane) {
        return {lane.choices == 1 ? &lane.choice : fabric_.packets.choices(front_of(lane).packet),
                lane.choices};
    }

    // vc_allocation.cpp
    template <class Visit>
    void for_each_offer(const Lane& lane, bool needs_credit, const Visit& visit) const;
    [[nodiscard]] std::uint64_t open_vcs(const Lane& lane, const Choice& choice, int word,
                                         bool needs_credit) const;
    [[nodiscard]] int piggyback_vc(const Lane& lane, int turn) const;
    void decide_vcs(Batch batch);
    void commit_vcs(Batch batch);
    bool piggyback(Lane& lane);

    // switch_allocation.cpp
    [[nodiscard]] int row_of(const Lane& lane) const;
    [[nodiscard]] int column_of(const Lane& lane, int port) const;
    [[nodiscard]] bool has_output_room(int port) const;
    [[nodiscard]] bool has_credit(const Lane& lane) const;
    [[nodiscard]] bool is_held(const Lane& lane, int port) const;
    void set_held(const Lane& lane, bool held);
    void bid_for_switch(LaneIndex index, int port, std::int32_t priority, BidList& bids);
    void speculate(LaneIndex index, Lane& lane);
    void grant(const Bid& bid, bool has_won);
    void grant_speculative_bids();
    void decide_switch(Batch batch);
    void decide_held(Batch batch);
    void check_grant(Lane& lane, bool vcs_are_decided) const;
    void commit_switch(Batch batch);
    void hold_switch(Batch winners);

    // excision.cpp
    void excise_from(LaneIndex index, Lane& lane,
                     const std::function<bool(PacketSlot)>& is_removed);

    // router_state.cpp
    [[nodiscard]] std::span<const Router> routers_of_block() const;
    void keep_flits(Tape& tape, Lane& lane, PacketRoll& roll);
    void keep_route(Tape& tape, Lane& lane, PacketRoll& roll);
    static void keep_port(Tape& tape, const Lane& lane, std::uint16_t& port);
    void keep_queue(Tape& tape, Stage stage);
    void keep_memory(Tape& tape, const Allocator& allocator, std::size_t offset,
                     Matrix (Fabric::*matrix_of)(int) const);

    Fabric& fabric_;
    Part& part_;
    Credits& credits_;
    Timetable* timetable_;
    const RouterSettings settings_;
    const bool routes_ahead_;
    const bool draws_in_order_;  ///< whether the routers of a block must route in the order of
                                 ///< their numbers

    // Where it is at work.
    Tile* tile_ = nullptr;
    Block* block_ = nullptr;
    Lane* lanes_ = nullptr;
    Slot* slots_ = nullptr;
    Inlet* inlets_ = nullptr;
    Outlet* outlets_ = nullptr;
    int first_port_ = 0;
    Timetable::Moment now_;
    // Unless a timetable says otherwise.
    std::uint32_t credit_departure_ = 0;
    std::uint32_t flit_departure_ = 0;

    std::unique_ptr<Allocator> vc_allocator_;
    std::unique_ptr<Allocator> switch_allocator_;
    std::unique_ptr<Allocator> speculative_allocator_;
    BidList bids_;
    BidList speculative_bids_;
    std::array<std::vector<LaneIndex>, STAGES> batches_;
    std::vector<LaneIndex> sorted_;
    std::vector<LaneIndex> selected_;
    std::vector<std::uint16_t> marks_;
    BitSet woken_ports_;                  ///< of the tile: where a flit has come to an empty lane
    std::vector<LaneIndex> woken_lanes_;  ///< of those ports, counted from the tile's first
};

}  // namespace whorl::network
