#include "network/statistics.h"

#include <bit>
#include <cmath>
#include <numeric>

#include "core/archive.h"

namespace whorl::network {

// Beyond the exact bins, each doubling has half as many again.
std::size_t Tally::bin_of(std::int64_t value) {
    const auto shift = std::bit_width(static_cast<std::uint64_t>(value / exact_below));
    return shift * (exact_below / 2) + (value >> shift);
}

std::int64_t Tally::floor_of(std::size_t bin) {
    const auto number = static_cast<std::int64_t>(bin);
    const std::int64_t shift = std::max<std::int64_t>(number / (exact_below / 2) - 1, 0);
    return (number - shift * (exact_below / 2)) << shift;
}

void Tally::merge(const Tally& other) {
    count_ += other.count_;
    sum_ += other.sum_;
    least_ = std::min(least_, other.least_);
    greatest_ = std::max(greatest_, other.greatest_);
    bins_.resize(std::max(bins_.size(), other.bins_.size()));
    std::ranges::transform(other.bins_, bins_, bins_.begin(), std::plus{});
}

void Tally::keep(Archive& archive) {
    bins_.resize(count_ == 0 ? 0 : bin_of(greatest_) + 1);
    archive("count", count_)("sum", sum_)("least", least_)("greatest", greatest_)("bins", bins_);
}

double Tally::min() const { return count_ == 0 ? NAN : static_cast<double>(least_); }
double Tally::mean() const {
    return count_ == 0 ? -NAN : static_cast<double>(sum_) / static_cast<double>(count_);
}
double Tally::max() const { return count_ == 0 ? -NAN : static_cast<double>(greatest_); }

double Tally::quantile(double share) const {
    std::int64_t seen = 0;
    for (std::size_t bin = 0; bin < bins_.size(); ++bin) {
        seen += bins_[bin];
        if (seen > 0 && static_cast<double>(seen) / static_cast<double>(count_) >= share) {
            return static_cast<double>(std::max(floor_of(bin), least_));
        }
    }
    return NAN;
}

std::vector<std::int64_t> Tally::histogram(std::size_t bins) const {
    std::vector<std::int64_t> counts(bins);
    for (std::size_t bin = 0; bin < bins_.size(); ++bin)
        counts[std::min(bin, bins - 1)] += bins_[bin];
    return counts;
}

void Latencies::merge(const Latencies& other) {
    const auto keep_slower = [](Witness& ours, const Tally& of_ours, const Witness& theirs,
                                const Tally& of_theirs) {
        if (of_ours.count() == 0 || of_theirs.max() > of_ours.max() ||
            (of_theirs.max() == of_ours.max() && theirs.order < ours.order)) {
            ours = theirs;
        }
    };
    keep_slower(slowest_packet, packet, other.slowest_packet, other.packet);
    keep_slower(slowest_flit, flit, other.slowest_flit, other.flit);
    for (const auto tally : {&Latencies::packet, &Latencies::network, &Latencies::flit,
                             &Latencies::fragmentation, &Latencies::hops}) {
        (this->*tally).merge(other.*tally);
    }
}

void Latencies::keep(Archive& archive) {
    archive("packet", packet)("network", network)("flit", flit);
    archive("fragmentation", fragmentation)("hops", hops);
    archive("slowest_packet", slowest_packet)("slowest_flit", slowest_flit);
}

void InFlight::merge(const InFlight& other) {
    flits += other.flits;
    marked_flits += other.marked_flits;
    sum_of_creations += other.sum_of_creations;
}

void InFlight::keep(Archive& archive) {
    archive("flits", flits)("marked_flits", marked_flits)("sum_of_creations", sum_of_creations);
}

void Accounts::merge(const Accounts& other) {
    generated += other.generated;
    std::ranges::transform(ended, other.ended, ended.begin(), std::plus{});
    restarted += other.restarted;
    injected_flits += other.injected_flits;
    flit_hops += other.flit_hops;
    ended_flits += other.ended_flits;
    if (other.last_flit.order > last_flit.order) {
        last_packet = other.last_packet;
        last_flit = other.last_flit;
    }
    met_defect |= other.met_defect;
}

void Accounts::keep(Archive& archive) {
    archive("generated", generated)("ended", ended)("restarted", restarted);
    archive("injected_flits", injected_flits)("flit_hops", flit_hops)("ended_flits", ended_flits);
    archive("last_packet", last_packet)("last_flit", last_flit)("met_defect", met_defect);
}

std::int64_t Accounts::lost() const {
    return std::accumulate(ended.begin() + 1, ended.end(), std::int64_t{0});
}

}  // namespace whorl::network
