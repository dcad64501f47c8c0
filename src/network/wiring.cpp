#include "network/wiring.h"

#include <fmt/format.h>

#include <algorithm>

namespace whorl::network {

void Wiring::add_routers(int count, int ports) {
    for (int added = 0; added < count; ++added) {
        routers_of_ports_.insert(routers_of_ports_.end(), ports, routers());
        first_ports_.push_back(first_ports_.back() + ports);
    }
    targets_.resize(first_ports_.back());
    origins_.resize(first_ports_.back());
    most_ports_ = std::max(most_ports_, ports);
}

void Wiring::connect(Socket from, Socket to, int latency) {
    targets_[port(from)] = {End::Kind::router, port(to), latency};
    origins_[port(to)] = {End::Kind::router, port(from), latency};
}

void Wiring::join(Socket one, Socket other, int latency) {
    connect(one, other, latency);
    connect(other, one, latency);
}

void Wiring::attach(int node, Socket entry, Socket exit, int latency) {
    entries_[node] = port(entry);
    exits_[node] = port(exit);
    origins_[port(entry)] = targets_[port(exit)] = {End::Kind::node, node, latency};
}

std::vector<int> Wiring::channels_between(int from, int to) const {
    std::vector<int> found;
    for (int own = first_ports_[from]; own < first_ports_[from + 1]; ++own) {
        if (target(own).is_router() && router_of(target(own).index) == to) found.push_back(own);
    }
    return found;
}

std::optional<int> Wiring::way_back(int port) const {
    const int far_port = target(port).index;
    if (target(far_port).is_router() && target(far_port).index == port) return far_port;
    const std::vector<int> back = channels_between(router_of(far_port), router_of(port));
    return back.empty() ? std::nullopt : std::optional(back.front());
}

std::string Wiring::describe(int port) const {
    const End& end = target(port);
    return fmt::format("router {} port {} to {} {}", router_of(port), socket(port).port,
                       end.is_node() ? "node" : "router",
                       end.is_node() ? end.index : router_of(end.index));
}

}  // namespace whorl::network
