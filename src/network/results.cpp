#include "network/results.h"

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

}  // namespace whorl::network
