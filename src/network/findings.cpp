#include "network/findings.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <cmath>

namespace whorl::network {
namespace {

using Json = nlohmann::ordered_json;

struct Percentile {
    std::string_view name;
    double share;
};

constexpr std::array percentiles{Percentile{"50", 0.5}, Percentile{"90", 0.9},
                                 Percentile{"99", 0.99}, Percentile{"99.9", 0.999}};

constexpr std::array<std::string_view, final_fates> causes_of_loss{
    "", "from a dead router", "with no live way to their destination",
    "that the routing led to a dead end", "on a link or in a router as it died"};

Json json_of(const Spread& spread) {
    return {{"min", spread.min}, {"mean", spread.mean}, {"max", spread.max}};
}

Json json_of(const std::vector<Socket>& sockets) {
    Json list = Json::array();
    for (const auto [router, port] : sockets) list.push_back({router, port});
    return list;
}

std::string key_of(std::string_view measure_name) {
    std::string key = lower_case(measure_name);
    std::ranges::replace(key, ' ', '_');
    return key;
}

}  // namespace

LinkLoads link_loads(const Engine& engine, Cycle cycles) {
    const Fabric& fabric = engine.fabric();
    const Wiring& wiring = fabric.model.wiring();
    const std::vector<std::uint32_t> flits = engine.flits_by_port();
    LinkLoads loads{.radices = fabric.model.topology.radices, .cycles = cycles, .links = {}};
    for (int port = 0; port < fabric.router_ports; ++port) {
        const int wired = fabric.wired(port);
        const End& end = wiring.target(wired);
        if (end.kind == End::Kind::open) continue;
        const Socket from = wiring.socket(wired);
        loads.links.push_back({.subnet = fabric.subnet_of(port),
                               .router = from.router,
                               .port = from.port,
                               .target = end.is_node() ? end.index : wiring.router_of(end.index),
                               .leads_to_node = end.is_node(),
                               .is_dead = fabric.health && fabric.health->is_dead(wired),
                               .load = cycles > 0 ? quotient(flits[port], cycles) : 0});
    }
    return loads;
}

Findings::Findings(const Study& study, const Reach& reach, const Engine& engine,
                   const Experiment& experiment)
    : study_(study),
      reach_(reach),
      engine_(engine),
      experiment_(experiment),
      results_(experiment.results()),
      accounts_(engine.accounts()) {
    int between_routers = 0;
    for (const LinkLoads::Link& link : link_loads(engine, experiment.window()).links) {
        if (link.load > (busiest_ ? busiest_->load : 0)) busiest_ = link;
        if (!link.leads_to_node && !link.is_dead)
            mean_load_ += (link.load - mean_load_) / ++between_routers;
    }
}

double Findings::in_all_classes(Measure measure) const {
    double sum = 0;
    for (const Overall& result : results_) sum += result[measure].mean;
    return sum;
}

double Findings::saturation_bound() const {
    return busiest_ ? in_all_classes(ACCEPTED_FLIT_RATE) / busiest_->load : NAN;
}

std::string Findings::verdict() const {
    if (const std::optional<Deadlock>& deadlock = experiment_.deadlock())
        return deadlock->describe(engine_.fabric());
    if (experiment_.ending() == Experiment::Ending::unsettled)
        return "no deadlock, but warming up had not ended after max_samples periods\n";
    if (!study_.schedule.has_rates()) return {};
    double offered = 0;
    for (const TrafficClass& traffic : study_.classes) offered += traffic.offered_flits();
    const double accepted = in_all_classes(ACCEPTED_FLIT_RATE);
    const std::string rates = fmt::format(
        "{:.3g} flits per node and cycle offered and {:.3g} accepted", offered, accepted);
    if (experiment_.ending() != Experiment::Ending::unstable) {
        // Beyond what chance does to the count of packets.
        const double packets =
            in_all_classes(ACCEPTED_PACKET_RATE) * experiment_.window() * engine_.fabric().nodes();
        const bool falls_behind = packets > 0 && accounts_.lost() == 0 &&
                                  accepted * (1.05 + 4 / std::sqrt(packets)) < offered;
        return falls_behind ? fmt::format("overload, not deadlock: {}\n", rates) : "";
    }
    const bool is_nearly_idle = !busiest_ || busiest_->load < 0.2;
    return fmt::format("{}, not deadlock: latency passed latency_thres with {}{}\n",
                       is_nearly_idle ? "long delays" : "overload", rates,
                       is_nearly_idle ? "; no channel is busy, so raise latency_thres" : "");
}

std::string Findings::packet_lines() const {
    std::string text = fmt::format("packets: {} generated, {} delivered, {} lost",
                                   accounts_.generated, accounts_.delivered(), accounts_.lost());
    if (accounts_.in_flight() > 0) text += fmt::format(", {} in flight", accounts_.in_flight());
    if (accounts_.restarted > 0)
        text += fmt::format("; {} were sent again after a fault", accounts_.restarted);
    text += '\n';
    for (std::size_t fate = 1; fate < final_fates; ++fate) {
        if (accounts_.ended[fate] > 0)
            text += fmt::format("  {} {} ({})\n", accounts_.ended[fate], causes_of_loss[fate],
                                fate_names[fate]);
    }
    if (const Playback* playback = experiment_.playback()) {
        const Playback::Counts& counts = playback->counts();
        text += fmt::format(
            "messages: {} of {} delivered, the last in cycle {}; {} lost, {} not sent as they "
            "waited for those\n",
            counts.delivered, study_.trace.messages.size(), counts.last_arrival, counts.lost,
            counts.unsent);
    }
    for (std::size_t number = 0; number < results_.size(); ++number) {
        const Tally& latencies = results_[number].packet_latencies();
        if (latencies.count() == 0) continue;
        text += fmt::format("packet latency{}:",
                            results_.size() > 1 ? fmt::format(" of class {}", number) : "");
        for (const auto& [name, share] : percentiles)
            text += fmt::format(" {}% within {},", name, latencies.quantile(share));
        text += fmt::format(" all within {} cycles\n", latencies.max());
    }
    return text;
}

std::string Findings::load_lines() const {
    const Model& model = study_.model;
    std::string text;
    if (busiest_) {
        text += fmt::format(
            "busiest channel: {}, with {:.3g} flits per cycle; full at {:.3g} flits per node and "
            "cycle\n",
            model.wiring().describe(model.wiring().port({busiest_->router, busiest_->port})),
            busiest_->load, saturation_bound());
    }
    if (const std::optional<double> capacity = model.capacity()) {
        text +=
            fmt::format("ideal capacity under uniform traffic{}: {:.3g} flits per node and cycle\n",
                        model.faults.faults.empty() ? "" : ", with nothing dead", *capacity);
    }
    return text;
}

std::string Findings::text() const { return verdict() + packet_lines() + load_lines(); }

Json Findings::json_of_classes() const {
    Json classes = Json::array();
    for (std::size_t number = 0; number < results_.size(); ++number) {
        const Overall& result = results_[number];
        const TrafficClass& traffic = study_.classes[number];
        Json object;
        for (int measure = 0; measure < MEASURES; ++measure)
            object[key_of(measure_names[measure])] = json_of(result[static_cast<Measure>(measure)]);
        object["hops"] = result.hops();
        for (const auto& [name, share] : percentiles) {
            object["packet_latency_percentiles"][std::string(name)] =
                result.packet_latencies().quantile(share);
        }
        object["measured"] = traffic.is_measured;
        if (study_.schedule.has_rates()) object["offered_flit_rate"] = traffic.offered_flits();
        classes.push_back(std::move(object));
    }
    return classes;
}

Json Findings::json_of_channels() const {
    Json channels{{"mean_load", mean_load_},
                  {"max_load", busiest_ ? busiest_->load : 0},
                  {"busiest", nullptr},
                  {"saturation_bound", saturation_bound()}};
    if (busiest_) channels["busiest"] = {busiest_->router, busiest_->port};
    return channels;
}

Json Findings::json_of_packets() const {
    Json packets{{"generated", accounts_.generated},
                 {"delivered", accounts_.delivered()},
                 {"lost", accounts_.lost()},
                 {"in_flight", accounts_.in_flight()},
                 {"restarted", accounts_.restarted}};
    for (std::size_t fate = 1; fate < final_fates; ++fate)
        packets["lost_by_cause"][std::string(fate_names[fate])] = accounts_.ended[fate];
    return packets;
}

Json Findings::json() const {
    const Model& model = study_.model;
    Json object{{"cycles", experiment_.durations()},
                {"classes", json_of_classes()},
                {"packets", json_of_packets()},
                {"flit_hops", accounts_.flit_hops},
                {"channels", json_of_channels()},
                {"ideal_capacity", model.capacity().value_or(NAN)},
                {"failed_links", json_of(model.faults.flagged)},
                {"dead_links", json_of(reach_.dead_channels)},
                {"dead_routers", reach_.dead_routers},
                {"cut_off_nodes", reach_.cut_off_nodes},
                {"routing_reaches_all", reach_.pairs_failed == 0}};
    if (study_.schedule.mode == Mode::batch)
        object["batch_duration"] = json_of(results_.front().batch_time());
    if (const Playback* playback = experiment_.playback()) {
        const Playback::Counts& counts = playback->counts();
        object["messages"] = {{"delivered", counts.delivered},
                              {"lost", counts.lost},
                              {"unsent", counts.unsent},
                              {"last_arrival", counts.last_arrival}};
    }
    if (const std::optional<Deadlock>& deadlock = experiment_.deadlock()) {
        Json& cycle = object["deadlock"] = Json::array();
        for (const auto [port, vc] : deadlock->cycle) {
            const Socket from = engine_.fabric().socket_of(port);
            cycle.push_back({{"subnet", engine_.fabric().subnet_of(port)},
                             {"router", from.router},
                             {"port", from.port},
                             {"vc", vc}});
        }
    }
    return object;
}

}  // namespace whorl::network
