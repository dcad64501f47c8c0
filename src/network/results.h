#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <string_view>
#include <vector>

#include "network/engine/engine.h"

namespace whorl::network {

struct Spread {
    double min = 0;
    double mean = 0;
    double max = 0;
    // Of a rate: the first nodes at which it is least and greatest.
    int least_at = 0;
    int greatest_at = 0;

    static Spread of(const Tally& tally) { return {tally.min(), tally.mean(), tally.max()}; }
};

/// In the order in which BookSim prints them.
enum Measure : std::uint8_t {
    PACKET_LATENCY,
    NETWORK_LATENCY,
    FLIT_LATENCY,
    FRAGMENTATION,
    INJECTED_PACKET_RATE,
    ACCEPTED_PACKET_RATE,
    INJECTED_FLIT_RATE,
    ACCEPTED_FLIT_RATE,
    MEASURES
};

inline constexpr std::array<std::string_view, MEASURES> measure_names{
    "Packet latency",       "Network latency",      "Flit latency",       "Fragmentation",
    "Injected packet rate", "Accepted packet rate", "Injected flit rate", "Accepted flit rate"};

/// What the statistics say of one class.
struct Sample {
    /// Rates are counted over `cycles`.
    Sample(const Engine& engine, int traffic_class, Cycle cycles);

    Latencies latencies;
    NodeCounts totals;
    InFlight in_flight;
    std::array<Spread, MEASURES> measures;

    /// With the flits in flight counted as packets of their present age.
    [[nodiscard]] double latency_so_far(Cycle now) const;
};

/// The means over the simulations of a run, for one class.
class Overall {
public:
    void add(const Sample& sample, const Tally& batch_times);
    void keep(Archive& archive);

    [[nodiscard]] int simulations() const { return simulations_; }
    [[nodiscard]] Spread operator[](Measure measure) const { return mean_of(measures_[measure]); }
    [[nodiscard]] Spread batch_time() const { return mean_of(batch_time_); }
    [[nodiscard]] double hops() const { return hops_ / simulations_; }
    [[nodiscard]] double injected_size() const {
        return measures_[INJECTED_FLIT_RATE].mean / measures_[INJECTED_PACKET_RATE].mean;
    }
    [[nodiscard]] double accepted_size() const {
        return measures_[ACCEPTED_FLIT_RATE].mean / measures_[ACCEPTED_PACKET_RATE].mean;
    }
    [[nodiscard]] const Tally& packet_latencies() const { return packet_latencies_; }

private:
    [[nodiscard]] Spread mean_of(const Spread& sum) const {
        return {sum.min / simulations_, sum.mean / simulations_, sum.max / simulations_};
    }

    int simulations_ = 0;
    std::array<Spread, MEASURES> measures_;
    Spread batch_time_;
    double hops_ = 0;
    Tally packet_latencies_;
};

/// 0 / 0 is the NaN that BookSim prints, on any processor.
inline double quotient(std::int64_t dividend, std::int64_t divisor) {
    return dividend == 0 && divisor == 0
               ? -NAN
               : static_cast<double>(dividend) / static_cast<double>(divisor);
}

}  // namespace whorl::network
