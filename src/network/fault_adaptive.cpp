#include "network/fault_adaptive.h"

#include <algorithm>
#include <memory>
#include <numeric>
#include <vector>

#include "device/capacity.h"
#include "network/allocator.h"
#include "network/faults.h"

namespace whorl::network {
namespace {

class Atlas {
public:
    static constexpr int most_shortest_ways = 8;

    void survey(const Health& health) {
        wiring_ = &health.wiring();
        const int routers = wiring_->routers();
        std::vector<bool> has_nodes(routers);
        for (int node = 0; node < wiring_->nodes(); ++node)
            has_nodes[wiring_->router_of(wiring_->exit(node))] = true;
        if (towards_.empty()) {
            const double entries =
                static_cast<double>(routers) * std::ranges::count(has_nodes, true);
            device::require_host_room(entries * sizeof(Distances), "the table of fault_adaptive");
        }
        find_links(health);
        rank_routers();
        towards_.resize(routers);
        for (int target = 0; target < routers; ++target) {
            if (has_nodes[target]) measure(target, towards_[target]);
        }
    }

    void route(Hop& hop) const {
        const Socket exit = wiring_->socket(wiring_->exit(hop.destination));
        if (hop.router == exit.router) return hop.offer(exit.port, hop.vcs);
        const std::vector<Distances>& to_exit = towards_[exit.router];
        const Distances& here = to_exit[hop.router];
        if (here.shortest == far) return;
        const bool is_escaping = !hop.from_node && hop.vc == hop.vcs.first;
        const bool came_down = is_escaping && goes_down(upstream_of(hop), hop.router);
        const int to_go = came_down ? here.downwards : here.legal;

        // Equal ways are spread over the links by the destination.
        const std::vector<Link>& links = links_from_[hop.router];
        const auto count = static_cast<int>(links.size());
        int escape_port = -1;
        for (int seen = 0, at = hop.destination % count; seen < count;
             ++seen, at = next_after(at, count)) {
            const auto [port, next] = links[at];
            const Distances& there = to_exit[next];
            if (!is_escaping && there.shortest < here.shortest &&
                hop.offered < most_shortest_ways) {
                hop.offer(port, {hop.vcs.first + 1, hop.vcs.last}, 1, Choice::Terms::if_it_fits);
            }
            const bool down = goes_down(hop.router, next);
            if ((down || !came_down) && (down ? there.downwards : there.legal) + 1 == to_go)
                escape_port = port;
        }
        if (escape_port >= 0)
            hop.offer(escape_port, hop.vcs.only(0), 0, Choice::Terms::last_resort);
    }

private:
    static constexpr std::uint16_t far = UINT16_MAX;

    struct Link {
        int port = 0;
        int router = 0;
    };

    /// In hops.
    struct Distances {
        std::uint16_t shortest = far;
        std::uint16_t legal = far;      ///< up, then down
        std::uint16_t downwards = far;  ///< only down
    };

    [[nodiscard]] bool goes_down(int from, int to) const { return ranks_[from] < ranks_[to]; }

    [[nodiscard]] int upstream_of(const Hop& hop) const {
        return wiring_->router_of(wiring_->origin(wiring_->port({hop.router, hop.input})).index);
    }

    void find_links(const Health& health) {
        links_from_.assign(wiring_->routers(), {});
        feeders_of_.assign(wiring_->routers(), {});
        for (int port = 0; port < wiring_->ports(); ++port) {
            if (health.is_dead(port) || !wiring_->target(port).is_router()) continue;
            const Socket from = wiring_->socket(port);
            const int to = wiring_->router_of(wiring_->target(port).index);
            links_from_[from.router].push_back({from.port, to});
            feeders_of_[to].push_back(from.router);
        }
    }

    /// Where links are one-way the numbers are the ranks, and all links lead down.
    void rank_routers() {
        const int routers = wiring_->routers();
        ranks_.assign(routers, -1);
        order_.clear();
        const auto rank = [&](int router) {
            if (ranks_[router] >= 0) return;
            ranks_[router] = static_cast<int>(order_.size());
            order_.push_back(router);
        };
        std::size_t done = 0;
        for (int root = 0; root < routers; ++root) {
            for (rank(root); !wiring_->is_one_way() && done < order_.size(); ++done) {
                for (const Link& link : links_from_[order_[done]]) rank(link.router);
            }
        }
    }

    void measure(int target, std::vector<Distances>& to_target) const {
        const auto improve = [](std::uint16_t& distance, int beyond) {
            distance = std::min<int>(distance, beyond + 1);
        };
        to_target.assign(wiring_->routers(), {});
        to_target[target] = {0, 0, 0};
        std::vector<int> reached{target};
        for (std::size_t done = 0; done < reached.size(); ++done) {
            for (const int feeder : feeders_of_[reached[done]]) {
                if (to_target[feeder].shortest == far) reached.push_back(feeder);
                improve(to_target[feeder].shortest, to_target[reached[done]].shortest);
            }
        }
        for (int rank = ranks_[target]; rank-- > 0;) {
            for (const Link& link : links_from_[order_[rank]]) {
                if (ranks_[link.router] > rank)
                    improve(to_target[order_[rank]].downwards, to_target[link.router].downwards);
            }
        }
        for (const int router : order_) {
            to_target[router].legal = to_target[router].downwards;
            for (const Link& link : links_from_[router]) {
                if (!goes_down(router, link.router))
                    improve(to_target[router].legal, to_target[link.router].legal);
            }
        }
    }

    const Wiring* wiring_ = nullptr;
    std::vector<std::vector<Link>> links_from_;
    std::vector<std::vector<int>> feeders_of_;
    std::vector<int> ranks_;
    std::vector<int> order_;                       ///< the routers by rank
    std::vector<std::vector<Distances>> towards_;  ///< each router that has nodes, from each router
};

}  // namespace

Routing fault_adaptive_routing() {
    const auto atlas = std::make_shared<Atlas>();
    return {.route = [atlas](Hop& hop) { atlas->route(hop); },
            .least_vcs = 2,
            .most_choices = Atlas::most_shortest_ways + 1,
            .is_fixed = true,
            .keeps_all_choices = true,
            .reconfigure = [atlas](const Health& health) { atlas->survey(health); }};
}

}  // namespace whorl::network
