#include "network/faults.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "components/search.h"
#include "device/capacity.h"
#include "network/topologies/cube.h"

namespace whorl::network {
namespace {

std::vector<Socket> read_flagged(const Config& config, const Topology& topology, int seed,
                                 SharedStreams& streams) {
    const Value value = config["link_failures"];
    const int count = value.integer(0);
    if (count == 0) return {};
    if (topology.radices.empty()) {
        constexpr std::string_view cause =
            "only a mesh or a torus has these; random_dead_links works on any topology";
        const std::string name = config["topology"].text();
        if (name != "flatfly" && name != "dragonflynew") value.refuse(cause);
        config.warn(value.about(fmt::format("without effect, as in BookSim: {}", cause)));
        return {};
    }
    std::vector<Socket> flagged;
    streams.borrow(seed, [&] {
        flagged = pick_link_failures(Cube(topology.radices), count, Random(streams));
    });
    if (std::ssize(flagged) < count) {
        value.refuse(fmt::format(
            "with this fail_seed BookSim's rule finds only {}; random_dead_links has no such limit",
            flagged.size()));
    }
    return flagged;
}

/// Gathers the faults by their cycles.
class FaultList {
public:
    FaultList(const Wiring& wiring, Cycle default_cycle)
        : wiring_(wiring), default_cycle_(default_cycle) {}

    /// `A-B` for all links between two routers, or `R:P` for the one at a port.
    void add_link(const Value& entry) {
        const auto [name, cycle] = without_cycle(entry);
        const std::size_t sign = name.find_first_of("-:");
        if (sign == std::string::npos) {
            entry.refuse(
                fmt::format("in place of '{:.40}' name a link by its routers, as 3-4, or by a "
                            "router and its port, as 3:0",
                            name));
        }
        const int router = router_named(entry.part(name.substr(0, sign)));
        const Value second = entry.part(name.substr(sign + 1));
        std::vector<int> ports;
        if (name[sign] == ':') {
            const int port =
                wiring_.port({router, second.integer(0, wiring_.ports_of(router) - 1)});
            if (wiring_.target(port).is_router()) ports.push_back(port);
        } else {
            ports = wiring_.channels_between(router, router_named(second));
            if (ports.empty()) ports = wiring_.channels_between(router_named(second), router);
        }
        if (ports.empty()) entry.refuse(fmt::format("{} is not a link between two routers", name));
        for (const int port : ports) kill_link(port, cycle);
    }

    void add_router(const Value& entry) {
        const auto [name, cycle] = without_cycle(entry);
        faults_[cycle].routers.push_back(router_named(entry.part(name)));
    }

    void add_random_links(const Value& count, Random random) {
        if (count.integer(0) == 0) return;
        std::vector<int> links;
        for (int port = 0; port < wiring_.ports(); ++port) {
            if (wiring_.target(port).is_router() && wiring_.way_back(port).value_or(port) >= port)
                links.push_back(port);
        }
        for (const int port : sample(links, count, random)) kill_link(port, default_cycle_);
    }

    void add_random_routers(const Value& count, Random random) {
        std::vector<int> routers(wiring_.routers());
        std::iota(routers.begin(), routers.end(), 0);
        for (const int router : sample(routers, count, random))
            faults_[default_cycle_].routers.push_back(router);
    }

    std::vector<Fault> in_order() {
        std::vector<Fault> faults;
        for (auto& [cycle, fault] : faults_)
            faults.push_back({cycle, std::move(fault.channels), std::move(fault.routers)});
        return faults;
    }

private:
    /// Splits `NAME@CYCLE`.
    [[nodiscard]] std::pair<std::string, Cycle> without_cycle(const Value& entry) const {
        const std::string& text = entry.text();
        const std::size_t sign = text.find('@');
        if (sign == std::string::npos) return {text, default_cycle_};
        return {text.substr(0, sign), entry.part(text.substr(sign + 1)).integer(0)};
    }

    [[nodiscard]] int router_named(const Value& name) const {
        return name.integer(0, wiring_.routers() - 1);
    }

    /// A larger count gives the same ones and more.
    static std::vector<int> sample(std::vector<int> all, const Value& count, Random random) {
        const auto size = static_cast<int>(all.size());
        const int wanted = count.integer(0, size);
        for (int taken = 0; taken < wanted; ++taken)
            std::swap(all[taken], all[taken + random.below(size - taken)]);
        all.resize(wanted);
        return all;
    }

    void kill_link(int port, Cycle cycle) {
        faults_[cycle].channels.push_back(port);
        if (const std::optional<int> back = wiring_.way_back(port))
            faults_[cycle].channels.push_back(*back);
    }

    const Wiring& wiring_;
    Cycle default_cycle_;
    std::map<Cycle, Fault> faults_;
};

}  // namespace

FaultPlan read_fault_plan(const Config& config, const Topology& topology, int seed,
                          SharedStreams& streams) {
    FaultList list(topology.wiring, config["dead_from"].integer(0));
    for (const Value& entry : config["dead_links"].items()) list.add_link(entry);
    for (const Value& entry : config["dead_routers"].items()) list.add_router(entry);
    std::uint64_t for_links = Random::first_state(seed, 0);
    std::uint64_t for_routers = Random::first_state(seed, 1);
    list.add_random_links(config["random_dead_links"], Random(for_links));
    list.add_random_routers(config["random_dead_routers"], Random(for_routers));
    std::vector<Fault> faults = list.in_order();
    if (faults.empty() && config["dead_from"].integer() > 0)
        config.warn(config["dead_from"].about("without effect, as nothing is to die"));
    return {read_flagged(config, topology, seed, streams), std::move(faults)};
}

Health::Health(const Wiring& wiring, const std::vector<Socket>& flagged)
    : wiring_(&wiring),
      is_flagged_(wiring.ports()),
      is_dead_(wiring.ports()),
      is_router_dead_(wiring.routers()) {
    for (const Socket socket : flagged) is_flagged_[wiring.port(socket)] = true;
    for (int port = 0; port < wiring.ports(); ++port)
        is_dead_[port] = wiring.target(port).kind == End::Kind::open;
    find_components();
}

void Health::suffer(const Fault& fault) {
    for (const int port : fault.channels) is_dead_[port] = true;
    for (const int router : fault.routers) {
        is_router_dead_[router] = true;
        for (int own = 0; own < wiring_->ports_of(router); ++own) {
            const int port = wiring_->port({router, own});
            is_dead_[port] = true;
            if (const End& origin = wiring_->origin(port); origin.is_router())
                is_dead_[origin.index] = true;
        }
    }
    find_components();
}

void Health::find_components() {
    std::vector<Edge> edges;
    for (int port = 0; port < wiring_->ports(); ++port) {
        if (is_dead(port) || !wiring_->target(port).is_router()) continue;
        edges.push_back({static_cast<Vertex>(wiring_->router_of(port)),
                         static_cast<Vertex>(wiring_->router_of(wiring_->target(port).index))});
    }
    components_ = components::search_graph(wiring_->routers(), edges);
    if (wiring_->is_one_way()) find_one_way_paths();
}

void Health::find_one_way_paths() {
    const std::size_t words = (wiring_->nodes() + 63) / 64;
    device::require_host_room(8.0 * words * wiring_->routers(),
                              "the table of the paths that are left");
    leads_to_.assign(wiring_->routers(), std::vector<std::uint64_t>(words));
    for (int port = wiring_->ports(); port-- > 0;) {
        if (is_dead(port)) continue;
        std::vector<std::uint64_t>& own = leads_to_[wiring_->router_of(port)];
        const End& end = wiring_->target(port);
        if (end.is_node()) {
            own[end.index / 64] |= std::uint64_t{1} << end.index % 64;
        } else {
            std::ranges::transform(own, leads_to_[wiring_->router_of(end.index)], own.begin(),
                                   std::bit_or{});
        }
    }
}

bool Health::are_connected(int source, int destination) const {
    if (leads_to_.empty()) return are_in_one_component(source, destination);
    return (leads_to_[wiring_->router_of(wiring_->entry(source))][destination / 64] >>
                destination % 64 &
            1) != 0;
}

bool Health::are_in_one_component(int source, int destination) const {
    return can_send(source) && component(wiring_->router_of(wiring_->entry(source))) ==
                                   component(wiring_->router_of(wiring_->exit(destination)));
}

Fate Health::cause_of_loss(int source, int destination) const {
    if (!can_send(source)) return Fate::dead_source;
    return are_connected(source, destination) ? Fate::no_route : Fate::unreachable;
}

}  // namespace whorl::network
