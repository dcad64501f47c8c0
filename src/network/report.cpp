#include "network/report.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace whorl::network {
namespace {

std::string flit_list(const Engine& engine, int traffic_class, bool only_marked) {
    constexpr std::size_t shown = 10;
    const std::int64_t stride = id_stride(engine.fabric().model);
    std::vector<std::int64_t> ids;
    for (const Packet& packet : engine.fabric().packets.all()) {
        if (packet.fate != Fate::in_flight || packet.traffic_class != traffic_class ||
            (only_marked && !packet.is_marked))
            continue;
        for (int flit = packet.arrived; flit < std::min(packet.size, packet.arrived + int{shown});
             ++flit) {
            ids.push_back(packet.first_flit_id + flit * stride);
        }
    }
    std::ranges::sort(ids);
    std::string text;
    for (const std::int64_t id : std::span(ids).first(std::min(shown, ids.size())))
        text += fmt::format("{} ", id);
    const InFlight in_flight = engine.in_flight(traffic_class);
    const std::size_t count = only_marked ? in_flight.marked_flits : in_flight.flits;
    return fmt::format("{}{}({} flits)", text, count > shown ? "[...] " : "", count);
}

std::string overall_of_class(const Overall& overall) {
    const auto line = [&](std::string_view name, double value) {
        return fmt::format("{} = {:g} ({} samples)\n", name, value, overall.simulations());
    };
    std::string text;
    for (int measure = 0; measure < MEASURES; ++measure) {
        const Spread spread = overall[static_cast<Measure>(measure)];
        text += line(fmt::format("{} average", measure_names[measure]), spread.mean) +
                line("\tminimum", spread.min) + line("\tmaximum", spread.max);
    }
    return text + line("Injected packet size average", overall.injected_size()) +
           line("Accepted packet size average", overall.accepted_size()) +
           line("Hops average", overall.hops());
}

std::string csv_line(const Study& study, std::size_t number, const Overall& overall) {
    const TrafficClass& traffic = study.classes[number];
    const auto fields = [](const Spread& spread) {
        return fmt::format(",{:g},{:g},{:g}", spread.min, spread.mean, spread.max);
    };
    std::string text = fmt::format("results:{},{},{:d},{:g}", number, traffic.pattern_name,
                                   traffic.has_requests, traffic.rate);
    for (int measure = 0; measure < MEASURES; ++measure)
        text += fields(overall[static_cast<Measure>(measure)]);
    text += fmt::format(",{:g},{:g},{:g}", overall.injected_size(), overall.accepted_size(),
                        overall.hops());
    return text + (study.schedule.mode == Mode::batch ? fields(overall.batch_time()) : "") + '\n';
}

/// Writes the rows of one class.
class MatlabRows {
public:
    MatlabRows(int traffic_class, int classes) : traffic_class_(traffic_class), classes_(classes) {}

    void histogram(std::string_view name, const Tally& tally, std::size_t bins) {
        text_ += fmt::format("{}({},:) = [ {} ];\n", name, traffic_class_ + 1,
                             fmt::join(tally.histogram(bins), " "));
    }

    void latency(std::string_view name, const Tally& tally) {
        text_ += fmt::format("{}({}) = {:g};\n", name, traffic_class_ + 1, tally.mean());
        histogram(fmt::format("{}_hist", name), tally, 1000);
    }

    /// `counts` has the classes interleaved.
    template <class Counts, class Write>
    void row(std::string_view name, const std::vector<Counts>& counts, const Write& write) {
        text_ += fmt::format("{}({},:) = [ ", name, traffic_class_ + 1);
        for (std::size_t place = traffic_class_; place < counts.size(); place += classes_)
            text_ += write(counts[place]) + ' ';
        text_ += "];\n";
    }

    template <class Counts>
    void ratios(std::string_view name, const std::vector<Counts>& counts,
                std::int64_t Counts::*dividend, std::int64_t Counts::*divisor) {
        row(name, counts, [&](const Counts& one) {
            return fmt::format("{:g}", quotient(one.*dividend, one.*divisor));
        });
    }

    [[nodiscard]] const std::string& text() const { return text_; }

private:
    int traffic_class_;
    int classes_;
    std::string text_;
};

}  // namespace

std::string period_block(int traffic_class, const Sample& sample) {
    std::string text = fmt::format("Class {}:\n", traffic_class);
    for (int measure = 0; measure < MEASURES; ++measure) {
        const Spread& spread = sample.measures[measure];
        const auto at = [&](int node) {
            return measure < INJECTED_PACKET_RATE ? "" : fmt::format(" (at node {})", node);
        };
        text += fmt::format("{} average{}= {:g}\n\tminimum = {:g}{}\n\tmaximum = {:g}{}\n",
                            measure_names[measure], measure == ACCEPTED_FLIT_RATE ? "" : " ",
                            spread.mean, spread.min, at(spread.least_at), spread.max,
                            at(spread.greatest_at));
        if (measure == NETWORK_LATENCY)
            text += fmt::format("Slowest packet = {}\n", sample.latencies.slowest_packet.id);
        if (measure == FLIT_LATENCY)
            text += fmt::format("Slowest flit = {}\n", sample.latencies.slowest_flit.id);
    }
    const NodeCounts& totals = sample.totals;
    return text +
           fmt::format(
               "Injected packet length average = {:g}\nAccepted packet length average = {:g}\n"
               "Total in-flight flits = {} ({} measured)\n",
               quotient(totals.sent_flits, totals.sent_packets),
               quotient(totals.accepted_flits, totals.accepted_packets), sample.in_flight.flits,
               sample.in_flight.marked_flits);
}

std::string batch_block(const Tally& batch_times) {
    return fmt::format(
        "Minimum batch duration = {:g}\nAverage batch duration = {:g}\nMaximum batch duration = "
        "{:g}\n",
        batch_times.min(), batch_times.mean(), batch_times.max());
}

std::string remaining_block(const Engine& engine) {
    std::string text;
    for (int number = 0; number < engine.fabric().model.classes; ++number) {
        text += fmt::format("Class {}:\nRemaining flits: {}\nMeasured flits: {}\n", number,
                            flit_list(engine, number, false), flit_list(engine, number, true));
    }
    return text;
}

std::string overall_block(const Study& study, std::span<const Overall> overall) {
    std::string text = "====== Overall Traffic Statistics ======\n";
    std::string csv;
    for (std::size_t number = 0; number < overall.size(); ++number) {
        if (!study.classes[number].is_measured) continue;
        text += fmt::format("====== Traffic class {} ======\n{}", number,
                            overall_of_class(overall[number]));
        if (study.output.prints_csv) csv += csv_line(study, number, overall[number]);
    }
    if (study.schedule.mode == Mode::batch) {
        const Spread time = overall.front().batch_time();
        for (const auto& [name, value] :
             {std::pair{"min", time.min}, {"avg", time.mean}, {"max", time.max}}) {
            text += fmt::format("Overall {} batch duration = {:g} ({} samples)\n", name, value,
                                overall.front().simulations());
        }
    }
    return text + csv;
}

std::string matlab_block(const Engine& engine, int traffic_class, Cycle cycles) {
    const Fabric& fabric = engine.fabric();
    const Latencies latencies = engine.latencies(traffic_class);
    MatlabRows rows(traffic_class, fabric.model.classes);
    rows.latency("plat", latencies.packet);
    rows.latency("nlat", latencies.network);
    rows.latency("flat", latencies.flit);
    rows.histogram("frag_hist", latencies.fragmentation, 100);
    rows.histogram("hops", latencies.hops, 20);
    if (const std::vector<PairCounts>& pairs = fabric.pair_counts; !pairs.empty()) {
        rows.row("pair_sent", pairs,
                 [](const PairCounts& pair) { return std::to_string(pair.packets); });
        rows.ratios("pair_plat", pairs, &PairCounts::packet_latency, &PairCounts::packets);
        rows.ratios("pair_nlat", pairs, &PairCounts::network_latency, &PairCounts::packets);
        rows.ratios("pair_flat", pairs, &PairCounts::flit_latency, &PairCounts::flits);
    }
    const auto rates = [&](std::string_view name, std::int64_t NodeCounts::*count) {
        rows.row(name, fabric.node_counts, [&](const NodeCounts& node) {
            return fmt::format("{:g}", quotient(node.*count, cycles));
        });
    };
    rates("sent_packets", &NodeCounts::sent_packets);
    rates("accepted_packets", &NodeCounts::accepted_packets);
    rates("sent_flits", &NodeCounts::sent_flits);
    rates("accepted_flits", &NodeCounts::accepted_flits);
    rows.ratios("sent_packet_size", fabric.node_counts, &NodeCounts::sent_flits,
                &NodeCounts::sent_packets);
    rows.ratios("accepted_packet_size", fabric.node_counts, &NodeCounts::accepted_flits,
                &NodeCounts::accepted_packets);
    return rows.text();
}

}  // namespace whorl::network
