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
    for_each_bit(
        vcs, 0, [&](int bit) { vcs ^= static_cast<std::uint64_t>(!keep(64 * word + bit)) << bit; });
    return vcs;
}

}  // namespace

/// The channels of one word of a choice that the head could take now.
std::uint64_t Routers::open_vcs(const Lane& lane, const Choice& choice, int word,
                                bool needs_credit) const {
    const int port = first_port_ + lane.port_of(choice);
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
                    return credits_.used(first_port_ + lane.port_of(choice), vc) == 0;
                });
                if (preferred != vcs)
                    visit(lane.port_of(choice), word, vcs ^ preferred, choice.priority + INT32_MIN);
            }
            if (preferred != 0) visit(lane.port_of(choice), word, preferred, choice.priority);
        }
    }
}

[[gnu::noinline, gnu::flatten]] void Routers::decide_vcs(Batch batch) {
    bids_.clear();
    for (const LaneIndex index : batch) {
        const Lane& lane = lanes_[index];
        std::uint16_t row = index;
        if (settings_.shuffles_vc_bids) {
            const int ports = fabric_.routers[router_of(lane)].ports;
            row = lane.first_port * settings_.vcs + lane.vc * ports + lane.input - lane.first_port;
        }
        const std::int32_t priority = priority_of(lane);
        for_each_offer(
            lane, settings_.full_vc_is_busy,
            [&](std::uint16_t port, int word, std::uint64_t vcs, std::int32_t preference) {
                Bid& bid = bids_.add(vcs, row, port * settings_.vcs + 64 * word);
                bid.preference = preference;
                bid.priority = priority;
                bid.lane = index;
                bid.port = port;
            });
    }
    hold_auction(*vc_allocator_, fabric_.vc_matrix(block_->ports), block_->vc_memory, bids_, false);
    for (const Bid& bid : bids_.all()) {
        Lane& lane = lanes_[bid.lane];
        const bool has_won = bid.won != Bid::lost;
        lane.out_port = choose(has_won, bid.port, lane.out_port);
        lane.out_vc = choose<int>(has_won, bid.won - bid.port * settings_.vcs, lane.out_vc);
    }
}

void Routers::commit_vcs(Batch batch) {
    for (const LaneIndex index : batch) {
        Lane& lane = lanes_[index];
        if (lane.out_port == none) {
            join(VC_ALLOCATION, index);
            continue;
        }
        credits_.take(first_port_ + lane.out_port, lane.out_vc);
        lane.state = Lane::State::active;
        join(SWITCH_ALLOCATION, index, !settings_.speculates);
    }
}

/// The channel that a head would get along with its grant of the switch; negative if there is none.
int Routers::piggyback_vc(const Lane& lane, int turn) const {
    Claim best = no_claim;
    for_each_offer(lane, true, [&](int port, int word, std::uint64_t vcs, std::int32_t preference) {
        for_each_bit(port == lane.granted_port ? vcs : 0, 64 * word, [&](int vc) {
            best = std::min(best, claim_of(preference, turns_until(vc, turn, settings_.vcs), vc));
        });
    });
    return best == no_claim ? -1 : client_of(best);
}

[[gnu::noinline]] bool Routers::piggyback(Lane& lane) {
    const int port = first_port_ + lane.granted_port;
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
