#include "whorl/run.h"

#include <fmt/core.h>

#include <functional>
#include <memory>
#include <new>

#include "core/json.h"
#include "core/stopwatch.h"
#include "run/input.h"
#include "run/kinds.h"
#include "run/loop.h"
#include "run/memory.h"
#include "run/prepared_run.h"

namespace whorl {
namespace {

void check_count(std::string_view option, std::int64_t count) {
    if (count < 0) throw InputError(fmt::format("{} {}: cannot be negative", option, count));
}

/// Null if the solver has nothing to tune.
std::unique_ptr<tune::Autotuner> make_tuner(std::optional<tune::Tunable> tunable,
                                            tune::Machine& machine, Simulation& simulation,
                                            const RunOptions& options) {
    if (tunable) {
        return std::make_unique<tune::Autotuner>(
            *std::move(tunable), machine, options.tuning,
            tune::Autotuner::Callbacks{std::bind_front(&Simulation::configure, &simulation),
                                       options.warn, options.stop});
    }
    if (options.tuning == "auto" || options.tuning == "off") return nullptr;
    throw InputError(fmt::format(
        "--tuning {}: this input's kernels have nothing to tune; use auto or off", options.tuning));
}

std::string to_json(const RunResult& result, const Simulation& simulation,
                    const tune::Autotuner* tuner) {
    Json object{{"status", result.status}};
    if (!result.error.empty()) object["error"] = result.error;
    object["kind"] = result.kind;
    object["device"] = result.device;
    object["seconds"] = {{"setup", result.seconds.setup},
                         {"loop", result.seconds.loop},
                         {"total", result.seconds.total},
                         {"checkpoints", result.checkpoint_seconds}};
    object["speed"] = {{"nanoseconds", result.speed.nanoseconds}, {"per", result.speed.per}};
    object["ranks"] = {{"count", result.ranks}, {"waiting_share", result.waiting_share}};
    if (tuner) {
        object["tuning"] = {{"source", tuner->source()},
                            {"configuration", tuner->configuration()},
                            {"seconds", tuner->seconds()}};
    }
    object.update(simulation.results());
    return to_text(object);
}

}  // namespace

void runner::check_options(const RunOptions& options) {
    check_count("--steps", options.steps.value_or(0));
    check_count("--threads", options.threads);
    check_count("--every", options.every);
    check_count("--checkpoint-every", options.checkpoint_steps);
    if (!(options.checkpoint_seconds >= 0 && options.time_limit >= 0))
        throw InputError("--checkpoint-every and --time-limit cannot be negative");
    if (options.port != 0 && !options.view)
        throw InputError("--port is the live page's; add --view");
    if (options.out.empty()) throw InputError("--out: the name is empty; use . for this folder");
}

RunResult runner::run_input(const Input& input, const RunOptions& options, const Stopwatch& elapsed,
                            const Launch& launch) {
    const Job job = read_job(input, options);
    const std::optional<grid::Partition> partition = find_partition(job, launch, options.warn);
    if (!partition) return {};
    Ranks& ranks = *launch.ranks;
    const NodeShare share = share_node(ranks);
    const int threads = options.threads > 0 ? options.threads : share.threads;
    const auto device =
        open_device(job, {options.device, threads, job.core_seconds / ranks.count(), share.place},
                    options.warn);
    const auto simulation = job.make_simulation(*device, *partition);
    const auto machine = tune::machine_with(*device, threads);
    const auto tuner = make_tuner(job.tunable(*device), *machine, *simulation, options);

    // One rank's search would keep all others waiting, and its times would be theirs too.
    RunResult result = drive(*simulation, input, options, elapsed,
                             ranks.is_alone() ? tuner.get() : nullptr, ranks);
    result.kind = job.kind;
    result.device = device->properties().description;
    if (ranks.is_first()) result.json = to_json(result, *simulation, tuner.get());
    return result;
}

RunResult runner::run_launched(const RunOptions& options, const Launch& launch) try {
    const Stopwatch elapsed;
    check_options(options);
    Input input = read_input(options);
    input.ranks = launch.ranks;
    return run_input(input, options, elapsed, launch);
} catch (const std::bad_alloc&) {
    throw out_of_memory();
}

RunResult run(const RunOptions& options) { return runner::run_launched(options, {}); }

}  // namespace whorl
