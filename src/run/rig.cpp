#include "run/rig.h"

#include <fmt/format.h>

#include <functional>

#include "analysis/observed.h"
#include "core/json.h"
#include "run/placement.h"

namespace whorl::runner {
namespace {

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

std::string result_json(const RunResult& result, const Simulation& simulation,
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
    object["ranks"] = {{"count", result.ranks},
                       {"waiting_share", result.waiting_share},
                       {"halo_messages", result.halo_messages},
                       {"halo_bytes", result.halo_bytes}};
    if (tuner) {
        object["tuning"] = {{"source", tuner->source()},
                            {"configuration", tuner->configuration()},
                            {"seconds", tuner->seconds()}};
    }
    object.update(simulation.results());
    return to_text(object);
}

}  // namespace

Rig::Rig(const Job& job, const RunOptions& options, const grid::Partition& partition)
    : kind(job.kind) {
    std::optional<analysis::Request> request;
    if (analysis::is_wanted(options.analysis)) request = analysis::parse_request(options.analysis);
    Ranks& ranks = *partition.ranks;
    const NodeShare share = share_node(ranks);
    const int threads = options.threads > 0 ? options.threads : share.threads;
    device =
        open_device(job, {options.device, threads, job.core_seconds / ranks.count(), share.place},
                    options.warn);
    form_crews(ranks, device);
    simulation = job.make_simulation(*device, partition);
    if (request)
        simulation = analysis::observed(std::move(simulation), *std::move(request), options.every,
                                        *device, partition);
    machine = tune::machine_with(*device, threads);
    tuner = make_tuner(job.tunable(*device), *machine, *simulation, options);
}

RunResult Rig::completed(RunResult result, bool with_json) const {
    result.kind = kind;
    result.device = device->properties().description;
    if (with_json) result.json = result_json(result, *simulation, tuner.get());
    return result;
}

}  // namespace whorl::runner
