#include "plan/block.h"

#include <algorithm>
#include <array>

#include "core/stopwatch.h"
#include "run/rig.h"

namespace whorl::plan {

BlockTime time_steps(const runner::Job& job, const RunOptions& options) {
    const TemporaryFolder folder;
    const runner::Rig rig(job, options, {});
    Simulation& simulation = *rig.simulation;
    simulation.start({.folder = folder / "",
                      .print = [](std::string_view) {},
                      .warn = [](const std::string&) {}});
    const auto seconds_per_step = [&](std::int64_t steps) {
        const Stopwatch watch;
        for (const std::int64_t end = simulation.progress().step + steps;
             simulation.progress().step < end;) {
            if (options.stop()) throw Error("stopped", "stopped while a block was timed");
            simulation.advance(end - simulation.progress().step);
        }
        return watch.seconds() / static_cast<double>(steps);
    };
    constexpr double sample_seconds = 0.2;
    seconds_per_step(1);
    const auto steps =
        static_cast<std::int64_t>(std::clamp(sample_seconds / seconds_per_step(2), 1.0, 200.0));
    std::array<double, 5> samples{};
    std::ranges::generate(samples, [&] { return seconds_per_step(steps); });
    std::ranges::sort(samples);
    return {samples[samples.size() / 2], rig.device->properties().description};
}

}  // namespace whorl::plan
