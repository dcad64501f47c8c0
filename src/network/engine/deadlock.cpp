#include "network/engine/deadlock.h"

#include <algorithm>
#include <cstdint>
#include <unordered_map>

namespace whorl::network {
namespace {

/// Lanes, by their places in the fabric, and those whose moving could let each of them move.
class WaitGraph {
public:
    explicit WaitGraph(const Fabric& fabric)
        : fabric_(fabric), vcs_(fabric.settings.vcs), is_stuck_(fabric.lanes.size()) {
        for (std::size_t lane = 0; lane < fabric.lanes.size(); ++lane) {
            const std::size_t known = waits_.size();
            is_stuck_[lane] = add_waits(lane);
            if (!is_stuck_[lane]) waits_.resize(known);
        }
        free_all_that_wait_for_the_free();
    }

    [[nodiscard]] std::vector<Channel> cycle() const {
        std::unordered_map<std::size_t, Wait> wait_of;
        for (const Wait& wait : waits_) {
            if (is_stuck_[wait.waiter]) wait_of.try_emplace(wait.waiter, wait);
        }
        const auto first = std::find(is_stuck_.begin(), is_stuck_.end(), true);
        if (first == is_stuck_.end()) return {};
        std::vector<Wait> path{wait_of.extract(first - is_stuck_.begin()).mapped()};
        while (auto next = wait_of.extract(path.back().awaited)) path.push_back(next.mapped());
        std::vector<Channel> channels;
        for (auto wait = std::ranges::find(path, path.back().awaited, &Wait::waiter);
             wait != path.end(); ++wait) {
            // A rival at the same router only passes the wait on, to the channel that both want.
            const Inlet& inlet = fabric_.inlets[wait->awaited / vcs_];
            if (wait->is_for_rival && fabric_.lanes[wait->awaited].flits > 0) continue;
            channels.push_back({inlet.origin, static_cast<int>(wait->awaited % vcs_)});
        }
        return channels;
    }

private:
    struct Wait {
        std::size_t awaited = 0;
        std::size_t waiter = 0;
        bool is_for_rival = false;
    };

    // Each of these returns false if the lane may yet move whatever other lanes do.

    bool add_waits(std::size_t index) {
        const Lane& lane = fabric_.lanes[index];
        if (lane.state != Lane::State::active && lane.state != Lane::State::allocating)
            return false;
        const Inlet& inlet = fabric_.inlets[index / vcs_];
        const int first_port = fabric_.block_of(inlet.router).first_port;
        const Tile& tile = fabric_.tile_of(inlet.router);
        if (lane.flits == 0) {
            return fabric_.credits.used(inlet.origin, lane.vc) == 0 &&
                   wait_for_owner(index, inlet.origin, lane.vc);
        }
        if (lane.state == Lane::State::active) {
            const int port = first_port + lane.out_port;
            return fabric_.credits.is_full(port, lane.out_vc) &&
                   wait_for_room(index, port, lane.out_vc);
        }
        if (lane.out_port != none) return false;
        const int size = fabric_.packets[tile.slots[lane.front].flit.packet].size;
        for (const Choice& choice : fabric_.choices_of(tile, lane)) {
            const int needed_room = choice.terms == Choice::Terms::if_it_fits ? size : 0;
            for (int vc = choice.first_vc; vc <= choice.last_vc; ++vc) {
                if (!wait_for_vc(index, first_port + lane.port_of(choice), vc, needed_room))
                    return false;
            }
        }
        return true;
    }

    bool wait_for_vc(std::size_t waiter, int port, int vc, int needed_room) {
        const Credits& credits = fabric_.credits;
        if (!credits.is_free(port, vc))
            return wait_for_owner(waiter, port, vc) || wait_for_room(waiter, port, vc);
        const bool needs_credit =
            fabric_.settings.full_vc_is_busy || !fabric_.settings.vc_allocator;
        const bool lacks_room = (needs_credit && credits.is_full(port, vc)) ||
                                (needed_room > 0 && !credits.fits(port, vc, needed_room));
        return lacks_room && wait_for_room(waiter, port, vc);
    }

    /// For the lane that sends on an output's channel, if there is one.
    bool wait_for_owner(std::size_t waiter, int port, int vc) {
        if (fabric_.is_node_port(port)) return false;
        const Router& router = fabric_.routers[fabric_.inlets[port].router];
        const std::size_t first = fabric_.lane_index(router.first_port, 0);
        for (std::size_t index = first; index < first + router.ports * vcs_; ++index) {
            const Lane& lane = fabric_.lanes[index];
            if (lane.state != Lane::State::active ||
                router.first_port + lane.out_port - lane.first_port != port || lane.out_vc != vc)
                continue;
            waits_.push_back({index, waiter, fabric_.lanes[waiter].flits > 0});
            return true;
        }
        return false;
    }

    /// For a credit. Where slots are shared, one of any channel may help, or the end of any packet.
    bool wait_for_room(std::size_t waiter, int port, int vc) {
        const int target = fabric_.outlets[port].target;
        if (fabric_.is_node_port(target)) return false;
        const bool is_shared = fabric_.credits.shares_slots();
        bool waits = false;
        for (int other = is_shared ? 0 : vc; other < (is_shared ? fabric_.settings.vcs : vc + 1);
             ++other) {
            const std::size_t ahead = fabric_.lane_index(target, other);
            const bool has_something_under_way =
                fabric_.lanes[ahead].flits != fabric_.credits.used(port, other);
            if (has_something_under_way) return false;
            if (fabric_.lanes[ahead].flits > 0) waits_.push_back({ahead, waiter});
            waits |= fabric_.lanes[ahead].flits > 0;
        }
        for (int other = 0; is_shared && other < fabric_.settings.vcs; ++other) {
            if (other != vc) wait_for_owner(waiter, port, other);
        }
        return waits;
    }

    void free_all_that_wait_for_the_free() {
        std::vector<Wait> by_awaited = waits_;
        std::ranges::sort(by_awaited, {}, &Wait::awaited);
        std::vector<std::size_t> freed;
        const auto set_free = [&](std::size_t lane) {
            if (is_stuck_[lane]) freed.push_back(lane);
            is_stuck_[lane] = false;
        };
        for (const Wait& wait : waits_) {
            if (!is_stuck_[wait.awaited]) set_free(wait.waiter);
        }
        while (!freed.empty()) {
            const std::size_t lane = freed.back();
            freed.pop_back();
            for (auto wait = std::ranges::lower_bound(by_awaited, lane, {}, &Wait::awaited);
                 wait != by_awaited.end() && wait->awaited == lane; ++wait) {
                set_free(wait->waiter);
            }
        }
    }

    const Fabric& fabric_;
    std::size_t vcs_;
    std::vector<bool> is_stuck_;
    std::vector<Wait> waits_;
};

}  // namespace

std::vector<Channel> find_deadlock(const Fabric& fabric) { return WaitGraph(fabric).cycle(); }

}  // namespace whorl::network
