#include "run/saturation.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace whorl::runner {
namespace {

constexpr double latency_factor = 3;
constexpr double small_rate = 0.001;
constexpr double resolution = 0.02;
/// The trials of one round run at once. Their number is fixed, so that the cores do not change the
/// result.
constexpr int trials_per_round = 3;

std::string rate_text(double rate) { return fmt::format("{:.4g}", rate); }

Settings at_rate(Settings settings, double rate) {
    settings.push_back({load_key, rate_text(rate)});
    return settings;
}

double rate_of(const SweepRow& row) { return std::stod(row.settings.back().value); }

/// Tries ever lower loads, until one gives an answer and the network seems far from full.
void measure_low_load(SweepRuns& runs, const std::vector<Settings>& curves,
                      std::vector<Saturation>& found) {
    for (const double share : {0.02, 0.002, 0.0002}) {
        std::vector<Settings> trials;
        std::vector<Saturation*> owners;
        for (std::size_t curve = 0; curve < curves.size(); ++curve) {
            if (found[curve].below > 0) continue;
            trials.push_back(at_rate(curves[curve], share * found[curve].above));
            owners.push_back(&found[curve]);
        }
        const std::vector<SweepRow> rows = runs.run(trials, true);
        for (std::size_t trial = 0; trial < rows.size(); ++trial) {
            const SweepRow& row = rows[trial];
            if (!row.error.empty() || row.status == "stopped") owners[trial]->status = row.status;
            if (row.status != "ok" || std::isnan(row.number(latency_column))) continue;
            owners[trial]->low_load_latency = row.number(latency_column);
            if (row.number("channels.max_load") < 0.3) owners[trial]->below = rate_of(row);
        }
    }
}

/// Returns whether there was anything left to try.
bool narrow(SweepRuns& runs, const std::vector<Settings>& curves, std::vector<Saturation>& found) {
    std::vector<Settings> trials;
    std::vector<Saturation*> owners;
    for (std::size_t curve = 0; curve < curves.size(); ++curve) {
        Saturation& own = found[curve];
        if (std::isnan(own.low_load_latency) || own.above - own.below <= resolution * own.above)
            continue;
        for (int step = 1; step <= trials_per_round; ++step) {
            trials.push_back(at_rate(
                curves[curve], std::lerp(own.below, own.above, step / (trials_per_round + 1.0))));
            owners.push_back(&own);
        }
    }
    const std::vector<SweepRow> rows = runs.run(trials, true);
    for (std::size_t trial = 0; trial < rows.size(); ++trial) {
        const SweepRow& row = rows[trial];
        Saturation& own = *owners[trial];
        if (row.status == "stopped") own.status = row.status;
        if (own.status == "stopped") continue;
        if (rate_of(row) >= own.above) continue;
        const bool is_saturated = row.status != "ok" || row.number(latency_column) >
                                                            latency_factor * own.low_load_latency;
        (is_saturated ? own.above : own.below) = rate_of(row);
        if (is_saturated) own.status = row.status;
    }
    return !rows.empty();
}

}  // namespace

double offered_load(const SweepRow& row) {
    double load = 0;
    for (const auto& [name, value] : row.columns.items()) {
        if (name.ends_with("offered_flit_rate")) load += value.get<double>();
    }
    return load;
}

bool load_follows_rate(SweepRuns& runs, const Settings& settings) {
    return offered_load(runs.probe(at_rate(settings, 2 * small_rate))) !=
           offered_load(runs.probe(at_rate(settings, small_rate)));
}

std::vector<Saturation> find_saturation(SweepRuns& runs, const std::vector<Settings>& curves) {
    std::vector<Saturation> found;
    for (const Settings& settings : curves) {
        const double flits_per_rate =
            offered_load(runs.probe(at_rate(settings, small_rate))) / small_rate;
        // A node sends at most one packet and one flit in a cycle, and in bursts perhaps fewer.
        const double most_flits =
            offered_load(runs.probe(at_rate(settings, std::min(1.0, 1 / flits_per_rate))));
        found.push_back({.low_load_latency = NAN,
                         .flits_per_rate = flits_per_rate,
                         .above = std::min(1.0, most_flits / flits_per_rate)});
    }
    measure_low_load(runs, curves, found);
    constexpr int most_rounds = 12;
    for (int round = 0; round < most_rounds && narrow(runs, curves, found); ++round) {
    }
    return found;
}

std::vector<std::string> rates_up_to(const Saturation& saturation) {
    std::vector<std::string> rates;
    for (const double share : {0.05, 0.2, 0.35, 0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.94, 0.97, 1.0}) {
        rates.push_back(
            rate_text(share * (saturation.below > 0 ? saturation.below : saturation.above)));
    }
    return rates;
}

}  // namespace whorl::runner
