#include "network/reach.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace whorl::network {
namespace {

constexpr std::int64_t most_routes = 1 << 20;
/// Of a larger network, whose routes are longer too.
constexpr std::int64_t sampled_routes = 1 << 17;
/// A route that is drawn at random is followed several times, if there are few pairs.
constexpr std::int64_t most_tries_of_pair = 8;

/// Follows a head through the network, under random congestion and taking any of its choices.
class Scout {
public:
    Scout(const Model& model, const Health& health)
        : model_(model), health_(health), choices_(model.routing.most_choices) {}

    Random random() { return Random(stream_); }

    bool arrives(int source, int destination) {
        const Wiring& wiring = model_.wiring();
        int waypoint = 0;
        Hop hop(waypoint, random());
        hop.destination = destination;
        hop.vcs = model_.vcs_of_kind.front();
        hop.choices = choices_.data();
        hop.health = &health_;
        int port = wiring.entry(source);
        for (int hops = 0; hops < most_hops(wiring); ++hops) {
            const Socket here = wiring.socket(port);
            hop.router = here.router;
            hop.input = here.port;
            hop.from_node = hops == 0;
            hop.offered = 0;
            find_route(model_.routing, hop);
            if (hop.offered == 0) return false;
            const Choice& choice = choices_[random().below(hop.offered)];
            const End& next = wiring.target(wiring.port({here.router, choice.port}));
            if (next.is_node()) return next.index == destination;
            port = next.index;
            hop.vc = choice.first_vc;
        }
        return false;
    }

private:
    const Model& model_;
    const Health& health_;
    std::vector<Choice> choices_;
    std::uint64_t stream_ = 0;
};

std::vector<int> find_cut_off_nodes(const Health& health) {
    const Wiring& wiring = health.wiring();
    const auto component_of = [&](int port) { return health.component(wiring.router_of(port)); };
    std::vector<int> members(wiring.routers());
    for (int node = 0; node < wiring.nodes(); ++node)
        members[component_of(wiring.entry(node))] += health.can_send(node) ? 1 : 0;
    const auto largest = std::ranges::max_element(members) - members.begin();
    std::vector<int> cut_off;
    for (int node = 0; node < wiring.nodes(); ++node) {
        if (!health.are_in_one_component(node, node) || component_of(wiring.entry(node)) != largest)
            cut_off.push_back(node);
    }
    return cut_off;
}

void follow_routes(const Model& model, const Health& health, Reach& reach) {
    Scout scout(model, health);
    const int nodes = model.wiring().nodes();
    const std::int64_t pairs = std::int64_t{nodes} * nodes;
    reach.is_sample = pairs > most_routes;
    for (std::int64_t pair = 0; pair < (reach.is_sample ? sampled_routes : pairs); ++pair) {
        const int source =
            reach.is_sample ? scout.random().below(nodes) : static_cast<int>(pair / nodes);
        const int destination =
            reach.is_sample ? scout.random().below(nodes) : static_cast<int>(pair % nodes);
        if (!health.are_connected(source, destination)) {
            reach.lacks_one_way_paths |= health.are_in_one_component(source, destination);
            continue;
        }
        ++reach.pairs_tried;
        if (model.routing.reconfigure) continue;
        for (auto tries = std::clamp<std::int64_t>(most_routes / pairs, 1, most_tries_of_pair);
             tries > 0; --tries) {
            if (scout.arrives(source, destination)) continue;
            if (reach.pairs_failed++ == 0) reach.first_failure = {source, destination};
            break;
        }
    }
}

std::string counted(std::size_t count, std::string_view thing) {
    return fmt::format("{} {}{}", count, thing, count == 1 ? "" : "s");
}

}  // namespace

Reach::Reach(const Model& model) {
    if (model.faults.faults.empty() && !model.topology.is_in_pieces) return;
    const Wiring& wiring = model.wiring();
    Health health(wiring, model.faults.flagged);
    for (const Fault& fault : model.faults.faults) health.suffer(fault);
    for (int port = 0; port < wiring.ports(); ++port) {
        if (wiring.target(port).is_router() && health.is_dead(port))
            dead_channels.push_back(wiring.socket(port));
    }
    for (int router = 0; router < wiring.routers(); ++router) {
        if (health.is_router_dead(router)) dead_routers.push_back(router);
    }
    cut_off_nodes = find_cut_off_nodes(health);
    follow_routes(model, health, *this);
}

std::vector<std::string> Reach::describe(const Model& model) const {
    if (model.faults.faults.empty() && !model.topology.is_in_pieces) return {};
    constexpr std::size_t most_listed = 32;
    std::string damage = fmt::format("{} and {}", counted(dead_channels.size(), "dead channel"),
                                     counted(dead_routers.size(), "dead router"));
    if (model.faults.strikes_during_run())
        damage += fmt::format(" by cycle {}", model.faults.faults.back().cycle);
    std::vector<std::string> lines;
    const std::span listed =
        std::span(cut_off_nodes).first(std::min(cut_off_nodes.size(), most_listed));
    lines.push_back(listed.empty()
                        ? fmt::format("with {}, no node is cut off", damage)
                        : fmt::format("with {}, {} cut off: {}{}", damage,
                                      counted(cut_off_nodes.size(), "node") +
                                          (listed.size() == 1 ? " is" : " are"),
                                      fmt::join(listed, ", "),
                                      listed.size() < cut_off_nodes.size() ? ", ..." : ""));
    const std::string pairs = fmt::format("{}{} pairs of connected nodes",
                                          is_sample ? "a sample of " : "the ", pairs_tried);
    if (lacks_one_way_paths)
        lines.emplace_back("links are one-way here, and between some nodes no path is left");
    if (model.routing.reconfigure) {
        lines.push_back(fmt::format("{} takes any way that is left", model.routing_name));
    } else if (pairs_failed == 0) {
        lines.push_back(fmt::format("{} finds a way between all of {}", model.routing_name, pairs));
    } else {
        lines.push_back(fmt::format(
            "{} cannot reach everything: it loses packets between {} of {}, such as from {} to "
            "{}; fault_adaptive takes any way that is left",
            model.routing_name, pairs_failed, pairs, first_failure.first, first_failure.second));
    }
    return lines;
}

}  // namespace whorl::network
