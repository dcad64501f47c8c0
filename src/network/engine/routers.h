#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "network/engine/bit_set.h"
#include "network/engine/fabric.h"

namespace whorl::network {

/// The bids of one auction.
class BidList {
public:
    BidList(std::size_t capacity, int rows) : bids_(capacity), latest_in_row_(rows) {}

    void clear() { count_ = 0; }
    [[nodiscard]] std::span<Bid> all() { return {bids_.data(), static_cast<std::size_t>(count_)}; }
    void add(const Bid& bid) { bids_[count_++] = bid; }

    /// Adds a bid for one column, unless its cell has one; then returns that.
    Bid* add_if_first(const Bid& bid) {
        int latest = latest_in_row_[bid.row];
        // What earlier auctions have left is told apart, and so needs no clearing.
        if (latest >= count_ || bids_[latest].row != bid.row) latest = -1;
        for (int earlier = latest; earlier >= 0; earlier = bids_[earlier].previous_in_row) {
            if (bids_[earlier].first_column == bid.first_column) return &bids_[earlier];
        }
        latest_in_row_[bid.row] = count_;
        bids_[count_] = bid;
        bids_[count_++].previous_in_row = latest;
        return nullptr;
    }

private:
    std::vector<Bid> bids_;
    int count_ = 0;
    std::vector<int> latest_in_row_;
};

/// Runs the input-queued routers of one part. In a step a router first decides both allocations
/// from the state as it is, and then commits routes, virtual channels, held and new crossings.
class Routers {
public:
    Routers(Fabric& fabric, Part& part);

    void run_cycle();

    /// Takes the flits of some packets out of the buffers, frees what they hold, and has all other
    /// heads look at their routes again. Between cycles, after a fault.
    void excise(const std::function<bool(PacketSlot)>& is_removed);

private:
    // routers.cpp: arrivals, the step, routing and departures.
    void take_arrivals(int tile);
    void store(Lane& lane, const Flit& flit);
    Flit pop(Lane& lane);
    void visit(int router);
    void step();
    template <class List, class Decide>
    LaneIndex advance(Stage<List>& stage, int delay, const Decide& decide);
    void begin_packet(LaneIndex index, Lane& lane);
    void route(LaneIndex index, Lane& lane);
    void adopt_route(LaneIndex index, Lane& lane, std::span<Choice> choices);
    void split_by_next_output(Lane& lane);
    void discard(LaneIndex index, Lane& lane);
    void return_credit(const Lane& lane);
    bool forward(LaneIndex index, Lane& lane);
    [[nodiscard]] std::int32_t priority_of(const Lane& lane) const;
    [[nodiscard]] Flit& front_of(const Lane& lane) const { return tile_->slots[lane.front].flit; }
    [[nodiscard]] std::span<const Choice> choices_of(const Lane& lane) const {
        return fabric_.choices_of(router_index_, lane);
    }
    void hold_auction(Allocator& allocator, Matrix matrix, std::size_t memory, BidList& bids);

    // vc_allocation.cpp
    template <class Visit>
    void for_each_offer(const Lane& lane, bool needs_credit, const Visit& visit) const;
    [[nodiscard]] std::uint64_t open_vcs(const Lane& lane, const Choice& choice, int word,
                                         bool needs_credit) const;
    [[nodiscard]] int piggyback_vc(const Lane& lane, int turn) const;
    void decide_vcs(LaneIndex first);
    void commit_vc(LaneIndex index, Lane& lane);
    bool piggyback(Lane& lane);

    // switch_allocation.cpp
    [[nodiscard]] int row_of(const Lane& lane) const;
    [[nodiscard]] int column_of(const Lane& lane, int port) const;
    [[nodiscard]] bool has_output_room(int port) const;
    [[nodiscard]] bool has_credit(const Lane& lane) const;
    [[nodiscard]] bool is_held(const Lane& lane, int port) const;
    void set_held(const Lane& lane, bool held);
    void bid_for_switch(LaneIndex index, const Lane& lane, int port, std::int32_t priority,
                        BidList& bids);
    void speculate(LaneIndex index, Lane& lane);
    void grant(const Bid& bid);
    void grant_speculative_bids();
    void decide_switch(LaneIndex first);
    void check_grant(Lane& lane, bool vcs_are_decided) const;
    void commit_switch(LaneIndex index, Lane& lane);
    void commit_held(LaneIndex index, Lane& lane);

    // excision.cpp
    void excise_from(LaneIndex index, Lane& lane,
                     const std::function<bool(PacketSlot)>& is_removed);

    Fabric& fabric_;
    Part& part_;
    Credits& credits_;
    const RouterSettings settings_;
    const bool routes_ahead_;

    // Where it is at work.
    Tile* tile_ = nullptr;
    Router* router_ = nullptr;
    Lane* lanes_ = nullptr;
    int router_index_ = 0;
    Timetable::Moment now_;

    std::unique_ptr<Allocator> vc_allocator_;
    std::unique_ptr<Allocator> switch_allocator_;
    std::unique_ptr<Allocator> speculative_allocator_;
    BidList bids_;
    BidList speculative_bids_;
    std::vector<Choice> choices_;
    BitSet woken_ports_;  ///< of the tile: where a flit has come to an empty lane
    std::vector<std::uint8_t> woken_vcs_;
};

}  // namespace whorl::network
