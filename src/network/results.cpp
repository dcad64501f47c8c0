#include "network/results.h"

#include <bit>

#include "core/archive.h"

namespace whorl::network {

Sample::Sample(const Engine& engine, int traffic_class, Cycle cycles)
    : latencies(engine.latencies(traffic_class)), in_flight(engine.in_flight(traffic_class)) {
    const Fabric& fabric = engine.fabric();
    const auto rate_of = [&](std::int64_t NodeCounts::*count) {
        const auto at = [&](int node) {
            return fabric.node_counts[node * fabric.model.classes + traffic_class].*count;
        };
        int least = 0;
        int greatest = 0;
        for (int node = 0; node < fabric.nodes(); ++node) {
            totals.*count += at(node);
            if (at(node) < at(least)) least = node;
            if (at(node) > at(greatest)) greatest = node;
        }
        return Spread{quotient(at(least), cycles), quotient(totals.*count, cycles) / fabric.nodes(),
                      quotient(at(greatest), cycles), least, greatest};
    };
    measures = {Spread::of(latencies.packet),       Spread::of(latencies.network),
                Spread::of(latencies.flit),         Spread::of(latencies.fragmentation),
                rate_of(&NodeCounts::sent_packets), rate_of(&NodeCounts::accepted_packets),
                rate_of(&NodeCounts::sent_flits),   rate_of(&NodeCounts::accepted_flits)};
}

double Sample::latency_so_far(Cycle now) const {
    return (static_cast<double>(latencies.packet.sum()) + in_flight.sum_of_ages(now)) /
           static_cast<double>(latencies.packet.count() + in_flight.flits);
}

void Overall::add(const Sample& sample, const Tally& batch_times) {
    const auto add_to = [](Spread& sum, const Spread& one) {
        sum = {sum.min + one.min, sum.mean + one.mean, sum.max + one.max};
    };
    ++simulations_;
    for (std::size_t measure = 0; measure < MEASURES; ++measure)
        add_to(measures_[measure], sample.measures[measure]);
    add_to(batch_time_, Spread::of(batch_times));
    hops_ += sample.latencies.hops.mean();
    packet_latencies_.merge(sample.latencies.packet);
}

void Overall::keep(Archive& archive) {
    // The report shows the sign of a NaN, which the notes would lose.
    const auto keep_bits = [&](const std::string& name, double& sum) {
        auto bits = std::bit_cast<std::uint64_t>(sum);
        archive(name, bits);
        sum = std::bit_cast<double>(bits);
    };
    const auto keep_spread = [&](const std::string& name, Spread& sum) {
        keep_bits(name + " min", sum.min);
        keep_bits(name + " mean", sum.mean);
        keep_bits(name + " max", sum.max);
    };
    archive("simulations", simulations_)("packet_latencies", packet_latencies_);
    for (std::size_t measure = 0; measure < MEASURES; ++measure)
        keep_spread(std::string(measure_names[measure]), measures_[measure]);
    keep_spread("batch_time", batch_time_);
    keep_bits("hops", hops_);
}

}  // namespace whorl::network
