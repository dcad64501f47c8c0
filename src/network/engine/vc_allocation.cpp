// How a head gets a virtual channel at an output.
#include <algorithm>
#include <bit>

#include "network/allocators/arbiters.h"
#include "network/engine/routers.h"

namespace whorl::network {
namespace {

/// The part of a range that falls in one word of 64 channels.
std::uint64_t bits_of(VcRange range, int word) {
    const int first = std::max(range.first - 64 * word, 0);
    const int last = std::min(range.last - 64 * word, 63);
    return UINT64_MAX >> (63 - last) >> first << first;
}

template <class Keep>
std::uint64_t filter_vcs(int word, std::uint64_t vcs, const Keep& keep) {
    for (std::uint64_t left = vcs; left != 0; left &= left - 1) {
        if (!keep(64 * word + std::countr_zero(left))) vcs ^= left & -left;
    }
    return vcs;
}

}  // namespace

/// The channels of one word of a choice that the head could take now.
std::uint64_t Routers::open_vcs(const Lane& lane, const Choice& choice, int word,
                                bool needs_credit) const {
    const int port = router_->first_port + choice.port;
    std::uint64_t vcs = credits_.free_vcs(port, word) & bits_of(choice.vcs(), word);
    if (needs_credit)
        vcs = filter_vcs(word, vcs, [&](int vc) { return !credits_.is_full(port, vc); });
    if (choice.terms != Choice::Terms::if_it_fits) return vcs;
    const int size = fabric_.packets[front_of(lane).packet].size;
    return filter_vcs(word, vcs, [&](int vc) { return credits_.fits(port, vc, size); });
}

/// Calls `visit(port, word, channels, preference)` for all that the head could take now.
template <class Visit>
void Routers::for_each_offer(const Lane& lane, bool needs_credit, const Visit& visit) const {
    bool has_offer = false;
    for (const Choice& choice : choices_of(lane)) {
        if (has_offer && choice.terms == Choice::Terms::last_resort) return;
        for (int word = choice.first_vc / 64; word <= choice.last_vc / 64; ++word) {
            const std::uint64_t vcs = open_vcs(lane, choice, word, needs_credit);
            has_offer |= vcs != 0;
            std::uint64_t preferred = vcs;
            if (settings_.prefers_empty_vc) {
                preferred = filter_vcs(word, vcs, [&](int vc) {
                    return credits_.used(router_->first_port + choice.port, vc) == 0;
                });
                if (preferred != vcs)
                    visit(choice.port, word, vcs ^ preferred, choice.priority + INT32_MIN);
            }
            if (preferred != 0) visit(choice.port, word, preferred, choice.priority);
        }
    }
}

void Routers::decide_vcs(LaneIndex first) {
    bids_.clear();
    VcList::for_each(lanes_, first, [&](LaneIndex index, const Lane& lane) {
        const std::uint16_t row =
            settings_.shuffles_vc_bids ? lane.vc * router_->ports + lane.input : index;
        const std::int32_t priority = priority_of(lane);
        for_each_offer(
            lane, settings_.full_vc_is_busy,
            [&](std::uint16_t port, int word, std::uint64_t vcs, std::int32_t preference) {
                bids_.add(
                    {.columns = vcs,
                     .preference = preference,
                     .priority = priority,
                     .row = row,
                     .first_column = static_cast<std::uint16_t>(port * settings_.vcs + 64 * word),
                     .lane = index,
                     .port = port});
            });
    });
    hold_auction(*vc_allocator_, fabric_.vc_matrix(router_->ports), router_->vc_memory, bids_);
    for (const Bid& bid : bids_.all()) {
        if (bid.won == Bid::lost) continue;
        lanes_[bid.lane].out_port = bid.port;
        lanes_[bid.lane].out_vc = bid.won - bid.port * settings_.vcs;
    }
}

void Routers::commit_vc(LaneIndex index, Lane& lane) {
    if (lane.out_port == none) return router_->vc_allocation.waiting.push(lanes_, index);
    credits_.take(router_->first_port + lane.out_port, lane.out_vc);
    lane.state = Lane::State::active;
    if (!settings_.speculates) router_->switch_allocation.waiting.push(lanes_, index);
}

/// The channel that a head would get along with its grant of the switch; negative if there is none.
int Routers::piggyback_vc(const Lane& lane, int turn) const {
    Claim best = no_claim;
    for_each_offer(lane, true, [&](int port, int word, std::uint64_t vcs, std::int32_t preference) {
        for (; port == lane.granted_port && vcs != 0; vcs &= vcs - 1) {
            const int vc = 64 * word + std::countr_zero(vcs);
            best = std::min(best, claim_of(preference, turns_until(vc, turn, settings_.vcs), vc));
        }
    });
    return best == no_claim ? -1 : client_of(best);
}

bool Routers::piggyback(Lane& lane) {
    const int port = router_->first_port + lane.granted_port;
    const int traffic_class = fabric_.packets[front_of(lane).packet].traffic_class;
    std::uint8_t& turn =
        fabric_.piggyback_turns[static_cast<std::size_t>(port) * fabric_.model.classes +
                                traffic_class];
    const int vc = piggyback_vc(lane, turn);
    if (vc < 0) return false;
    turn = next_after(vc, settings_.vcs);
    credits_.take(port, vc);
    lane.out_port = lane.granted_port;
    lane.out_vc = vc;
    lane.state = Lane::State::active;
    return true;
}

}  // namespace whorl::network
