#include "network/model.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "network/fault_adaptive.h"
#include "network/limits.h"

namespace whorl::network {
namespace {

void choose_routing(const Config& config, Model& model) {
    std::vector<NamedRouting> routings = std::move(model.topology.routings);
    routings.push_back({"fault_adaptive", fault_adaptive_routing()});
    const Value name = config["routing_function"];
    if (!config.has("routing_function")) {
        throw InputError(
            located(name.where(), fmt::format("set routing_function; for a {}, {} is usual",
                                              config["topology"].text(), routings.front().name)));
    }
    model.routing_name = name.text();
    model.routing = name.row_of(routings).routing;
    model.routing.keeps_all_choices |= config["repair_defects"].flag();
}

/// How many virtual channels a kind of packet needs, and what for.
std::pair<int, std::string> vcs_needed(const Config& config, const Model& model) {
    const std::string user =
        fmt::format("{} on this {}", model.routing_name, config["topology"].text());
    if (!model.router.queues_by_next_output) return {model.routing.least_vcs, user};
    const bool has_several_choices =
        model.routing.most_choices > 1 &&
        (model.routing.keeps_all_choices || model.routing_name == "min_adapt");
    if (has_several_choices || model.routing.ignores_packet_kinds) {
        config["noq"].refuse(fmt::format(
            "this needs a route of one port with a range of channels, which {} does not give",
            user));
    }
    if (model.faults.strikes_during_run())
        config["noq"].refuse("with this, links and routers can only be dead from the start");
    return {model.routing.least_vcs * model.wiring().most_ports(), user + " with noq"};
}

VcRange read_vcs_of_kind(const Config& config, PacketKind kind, int vcs) {
    const std::string_view name = kind_names[static_cast<std::size_t>(kind)];
    const Value first = config[fmt::format("{}_begin_vc", name)];
    const Value last = config[fmt::format("{}_end_vc", name)];
    const VcRange half = is_request(kind) ? VcRange{0, vcs / 2 - 1} : VcRange{vcs / 2, vcs - 1};
    const VcRange range{first.integer() < 0 ? half.first : first.integer(0, most_vcs - 1),
                        last.integer() < 0 ? half.last : last.integer(0, most_vcs - 1)};
    if (range.last >= vcs) {
        last.refuse(
            fmt::format("this needs {} virtual channels, and num_vcs is {}; -1 in all the "
                        "_begin_vc and _end_vc keys "
                        "gives requests and replies half each",
                        range.last + 1, vcs));
    }
    return range;
}

/// One kind's escape channel must be no other kind's adaptive one.
void join_overlapping(std::span<VcRange> ranges) {
    for (std::size_t round = 0; round < ranges.size(); ++round) {
        for (VcRange& one : ranges) {
            for (const VcRange other : ranges) {
                if (one.first > other.last || other.first > one.last) continue;
                one = {std::min(one.first, other.first), std::max(one.last, other.last)};
            }
        }
    }
}

void share_out_vcs(const Config& config, KindsInUse kinds, Model& model) {
    const int vcs = model.router.vcs;
    const auto [needed, user] = vcs_needed(config, model);
    if (vcs < needed) {
        config["num_vcs"].refuse(fmt::format(
            "{} needs {} virtual channels{}", user, needed,
            needed > most_vcs ? fmt::format(", and a port can have {}", most_vcs) : ""));
    }
    model.vcs_of_kind.fill({0, vcs - 1});
    if (!kinds.requests_and_replies || model.routing.ignores_packet_kinds) return;
    for (std::size_t kind = 1; kind < kind_names.size(); ++kind) {
        const VcRange range = model.vcs_of_kind[kind] =
            read_vcs_of_kind(config, static_cast<PacketKind>(kind), vcs);
        if (range.size() >= needed) continue;
        config[fmt::format("{}_end_vc", kind_names[kind])].refuse(
            fmt::format("a {} has {} virtual channels, and {} needs {} for each kind of packet",
                        kind_names[kind], std::max(range.size(), 0), user, needed));
    }
    if (model.routing.reconfigure)
        join_overlapping(std::span(model.vcs_of_kind).subspan(kinds.plain ? 0 : 1));
}

void add_faults(const Config& config, Model& model) {
    std::string lines;
    const bool draws =
        std::ranges::any_of(std::array{"link_failures", "random_dead_links", "random_dead_routers"},
                            [&](const char* key) { return config[key].integer() != 0; });
    const int seed = draws ? read_seed(config, "fail_seed", lines) : 0;
    model.faults = read_fault_plan(config, model.topology, seed, model.setup_streams);
    for (const auto [router, port] : model.faults.flagged)
        lines += fmt::format("failure at node {}, channel {}\n", router, port);
    for (int subnet = 0; subnet < model.subnets; ++subnet)
        model.banner += model.topology.banner + lines;
    if (!model.faults.flagged.empty() && !model.routing.reads_fault_flags) {
        config.warn(config["link_failures"].about(
            fmt::format("as in BookSim these links are only flagged, and {} ignores the flag; "
                        "random_dead_links makes dead ones",
                        model.routing_name)));
    }
}

}  // namespace

int read_seed(const Config& config, std::string_view key, std::string& banner) {
    const int seed = config.seed(key);
    if (config[key].text() == "time") banner += fmt::format("SEED: {}={}\n", key, seed);
    return seed;
}

Model read_model(const Config& config, KindsInUse kinds) {
    Model model;
    model.router = read_router_settings(config);
    model.subnets = config["subnets"].integer(1, most_subnets);
    model.classes = config["classes"].integer(1, most_classes);
    model.topology = make_topology(config);
    const Wiring& wiring = model.wiring();
    if (const Value limit = config["limit"]; config.has("limit")) {
        if (limit.integer() != 0 && limit.integer() != wiring.nodes()) {
            limit.refuse(
                fmt::format("this is not modelled; all {} nodes take part", wiring.nodes()));
        }
        config.warn(
            limit.about("from an older BookSim, whose router differed; all nodes take part"));
    }
    for (const auto* key : {"input_speedup", "output_speedup"}) {
        static_cast<void>(config[key].integer(1, most_vcs_of_router / wiring.most_ports()));
    }
    choose_routing(config, model);
    add_faults(config, model);
    share_out_vcs(config, kinds, model);
    model.has_stream_per_node =
        config["random_streams"].one_of(std::array<std::string_view, 2>{"shared", "per_node"}) == 1;
    return model;
}

}  // namespace whorl::network
