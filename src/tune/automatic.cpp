#include "tune/automatic.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "tune/report.h"

namespace whorl::tune {
namespace {

/// Of its allowance a search is told only so much, as a compilation may take longer than foreseen.
constexpr double margin = 0.8;

/// What a search needs for its result to be worth keeping: time to compile, and to try.
double allowance(device::Backend backend, double step_seconds) {
    const double for_trials = 250 * step_seconds;
    if (backend == device::Backend::cpu) return std::max(1.0, for_trials);
    const double slowness = backend == device::Backend::opencl ? 3 : 1;
    return std::max(slowness * default_budget_seconds, for_trials);
}

}  // namespace

Autotuner::Autotuner(Tunable tunable, Machine& machine, std::string_view setting,
                     Callbacks callbacks)
    : tunable_(std::move(tunable)),
      machine_(machine),
      callbacks_(std::move(callbacks)),
      key_(key_of(tunable_, machine.properties())),
      configuration_(tunable_.space.standard()) {
    if (setting == "off") return;
    if (setting == "auto") {
        may_search_ = !adopt_stored();
        return;
    }
    try {
        if (setting.find('=') == std::string_view::npos) {
            throw InputError(fmt::format("use auto, off or values such as {}",
                                         to_text(tunable_.space.standard())));
        }
        adopt(tunable_.space.parse(setting), "pin");
    } catch (const Error& error) {
        if (error.status() == "no_memory") throw;
        throw InputError(fmt::format("--tuning {}: {}", setting, error.what()));
    }
}

void Autotuner::between_batches(const Pace& pace) {
    if (!may_search_) return;
    const double needed = allowance(machine_.properties().backend, pace.step_seconds);
    if (tuning_share * pace.seconds < needed) return;
    may_search_ = false;
    // With as long to go again, a gain of that same share repays the search within this run.
    if (pace.fraction > 0.5) return;

    const double start = machine_.now();
    try {
        if (!adopt_stored()) search_within(margin * needed);  // another run may have been first
    } catch (const Error& error) {
        if (error.status() != "no_memory") {
            callbacks_.warn(fmt::format("the run goes on untuned: {}", error.what()));
        }
    }
    seconds_ = machine_.now() - start;
}

void Autotuner::adopt(const Configuration& configuration, std::string_view source) {
    if (configuration != configuration_) callbacks_.configure(configuration);
    configuration_ = configuration;
    source_ = source;
}

bool Autotuner::adopt_stored() {
    const std::optional<Record> record = load(key_, tunable_.space);
    if (!record) return false;
    try {
        adopt(record->configuration, "cache");
        return true;
    } catch (const Error&) {
        return false;  // what the device refuses is as good as damaged
    }
}

void Autotuner::search_within(double seconds) {
    const Result result = search(tunable_, machine_, {.seconds = seconds, .stop = callbacks_.stop});
    warn_of_faults(tunable_, result, callbacks_.warn);
    if (callbacks_.stop()) return;
    adopt(result.chosen.configuration, "search");
    store(record_of(key_, result));
}

}  // namespace whorl::tune
