// How a flit gets across the switch. With a speedup, an input has several rows, among which its
// channels are dealt out, and an output several columns, among which the inputs are.
#include <algorithm>

#include "network/allocators/arbiters.h"
#include "network/engine/routers.h"

namespace whorl::network {
namespace {

int dealt_place(int port, int speedup, int client) {
    return speedup == 1 ? port : port * speedup + client % speedup;
}

std::size_t first_place(int first_port, int speedup) {
    return static_cast<std::size_t>(first_port) * speedup;
}

}  // namespace

int Routers::row_of(const Lane& lane) const {
    return dealt_place(lane.input, settings_.input_speedup, lane.vc);
}

int Routers::column_of(const Lane& lane, int port) const {
    return dealt_place(port, settings_.output_speedup, lane.input - lane.first_port);
}

bool Routers::has_output_room(int port) const {
    return settings_.output_buffer < 0 || timetable_ == nullptr ||
           timetable_->output_queue(first_port_ + port, now_) < settings_.output_buffer;
}

bool Routers::has_credit(const Lane& lane) const {
    return !credits_.is_full(first_port_ + lane.out_port, lane.out_vc);
}

bool Routers::is_held(const Lane& lane, int port) const {
    return (fabric_.held_rows[first_place(first_port_, settings_.input_speedup) + row_of(lane)] |
            fabric_.held_columns[first_place(first_port_, settings_.output_speedup) +
                                 column_of(lane, port)]) != 0;
}

void Routers::set_held(const Lane& lane, bool held) {
    fabric_.held_rows[first_place(first_port_, settings_.input_speedup) + row_of(lane)] =
        held ? 1 : 0;
    fabric_.held_columns[first_place(first_port_, settings_.output_speedup) +
                         column_of(lane, lane.out_port)] = held ? 1 : 0;
}

/// Of the lanes that want one cell, the one of highest priority bids, and of equals the next in
/// turn.
void Routers::bid_for_switch(LaneIndex index, int port, std::int32_t priority, BidList& bids) {
    const Lane& lane = lanes_[index];
    if (settings_.holds_switch && is_held(lane, port)) return;
    const int row = row_of(lane);
    auto [bid, is_new] = bids.find_or_add(row, column_of(lane, port));
    if (is_new) {
        bid.priority = bid.preference = priority;
        bid.lane = index;
        bid.port = port;
        return;
    }
    const int turn = fabric_.first_vcs[first_place(first_port_, settings_.input_speedup) + row];
    const auto claim = [&](std::int32_t of, LaneIndex by) {
        return claim_of(of, turns_until(lanes_[by].vc, turn, settings_.vcs), by);
    };
    bid.lane = client_of(std::min(claim(priority, index), claim(bid.priority, bid.lane)));
    bid.priority = bid.preference = std::max(priority, bid.priority);
}

/// A head bids before it has a virtual channel, below all flits that have one.
[[gnu::noinline]] void Routers::speculate(LaneIndex index, Lane& lane) {
    bool has_bid = false;
    for (const Choice& choice : choices_of(lane)) {
        if (has_bid && choice.terms == Choice::Terms::last_resort) return;
        const int port = lane.port_of(choice);
        // In BookSim only the test for a free channel can find a credit.
        bool is_worth_it = !settings_.speculation_needs_credit;
        if (settings_.speculation_needs_vc || choice.terms == Choice::Terms::if_it_fits) {
            std::uint64_t vcs = 0;
            for (int word = choice.first_vc / 64; word <= choice.last_vc / 64; ++word) {
                vcs |= open_vcs(lane, choice, word, settings_.speculation_needs_credit);
            }
            is_worth_it = vcs != 0 && has_output_room(port);
        }
        if (!is_worth_it) {
            // There, one hopeless choice also voids a grant for the other.
            if (!fabric_.model.routing.keeps_all_choices) lane.granted_port = stalled;
        } else if (speculative_allocator_) {
            bid_for_switch(index, port, priority_of(lane), speculative_bids_);
        } else {
            bid_for_switch(index, port, priority_of(lane) + INT32_MIN, bids_);
        }
        has_bid |= is_worth_it;
    }
}

void Routers::grant(const Bid& bid, bool has_won) {
    Lane& lane = lanes_[bid.lane];
    const bool counts = both(has_won, lane.granted_port != stalled);
    lane.granted_port = choose(counts, bid.port, lane.granted_port);
    std::uint16_t& turn =
        fabric_.first_vcs[first_place(first_port_, settings_.input_speedup) + bid.row];
    const int next = lane.vc + settings_.input_speedup;
    turn = choose<int>(counts, settings_.input_speedup == 1 ? next : next % settings_.vcs, turn);
}

[[gnu::noinline]] void Routers::grant_speculative_bids() {
    hold_auction(*speculative_allocator_, fabric_.switch_matrix(block_->ports),
                 block_->speculative_memory, speculative_bids_, true);
    for (const Bid& bid : speculative_bids_.all()) {
        const auto prevails = [&](const Bid& plain) {
            const bool has_won = plain.won != Bid::lost;
            return (has_won && plain.row == bid.row) ||
                   ((has_won || settings_.speculation_yields_to_bids) &&
                    plain.first_column == bid.first_column);
        };
        grant(bid, bid.won != Bid::lost && std::ranges::none_of(bids_.all(), prevails));
    }
    speculative_bids_.clear();
}

[[gnu::noinline, gnu::flatten]] void Routers::decide_switch(Batch batch) {
    bids_.clear();
    const Batch ready = select(batch, [&](Lane& lane) {
        lane.granted_port = none;
        if (settings_.speculates && lane.state != Lane::State::active) return true;
        __builtin_prefetch(&slots_[lane.front]);
        __builtin_prefetch(&inlets_[lane.input]);
        __builtin_prefetch(&outlets_[lane.out_port], 1);
        return both(has_credit(lane), has_output_room(lane.out_port));
    });
    for (const LaneIndex index : ready) {
        Lane& lane = lanes_[index];
        lane.state == Lane::State::active
            ? bid_for_switch(index, lane.out_port, priority_of(lane), bids_)
            : speculate(index, lane);
    }
    hold_auction(*switch_allocator_, fabric_.switch_matrix(block_->ports), block_->switch_memory,
                 bids_, true);
    for (const Bid& bid : bids_.all()) grant(bid, bid.won != Bid::lost);
    if (speculative_allocator_) grant_speculative_bids();
}

void Routers::decide_held(Batch batch) {
    for (const LaneIndex index : batch) {
        Lane& lane = lanes_[index];
        lane.granted_port =
            has_credit(lane) && has_output_room(lane.out_port) ? lane.out_port : none;
    }
}

/// Withdraws a grant that was speculative or is old, unless the flit can use it in this step.
[[gnu::noinline]] void Routers::check_grant(Lane& lane, bool vcs_are_decided) const {
    if (lane.granted_port == stalled) lane.granted_port = none;
    if (lane.granted_port == none) return;
    const bool is_usable = lane.state == Lane::State::allocating && !vc_allocator_
                               ? piggyback_vc(lane, 0) >= 0
                               : (lane.state == Lane::State::active || vcs_are_decided) &&
                                     lane.out_port == lane.granted_port && has_credit(lane);
    if (!is_usable) lane.granted_port = none;
}

[[gnu::noinline, gnu::flatten]] void Routers::commit_switch(Batch batch) {
    const Batch winners = select(batch, [](const Lane& lane) { return lane.granted_port != none; });
    part_.accounts.flit_hops += std::ssize(winners);
    for (const LaneIndex index : winners) {
        Lane& lane = lanes_[index];
        if ((lane.state == Lane::State::active || piggyback(lane)) &&
            !credits_.would_overflow(first_port_ + lane.out_port, lane.out_vc)) {
            forward(lane);
        } else {
            lane.granted_port = none;
            --part_.accounts.flit_hops;
        }
    }
    if (settings_.holds_switch) hold_switch(winners);
    enlist(batch);
}

void Routers::hold_switch(Batch winners) {
    for (const LaneIndex index : winners) {
        Lane& lane = lanes_[index];
        if (!both(both(lane.granted_port != none, lane.flits > 0),
                  lane.state == Lane::State::active))
            continue;
        lane.granted_port = holding;
        set_held(lane, true);
        join(HOLDING, index);
    }
}

}  // namespace whorl::network
