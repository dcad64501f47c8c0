#include "whorl/run.h"

#include <fmt/format.h>

#include <new>

#include "core/stopwatch.h"
#include "run/input.h"
#include "run/kinds.h"
#include "run/loop.h"
#include "run/memory.h"
#include "run/prepared_run.h"
#include "run/rig.h"

namespace whorl {
namespace {

void check_count(std::string_view option, std::int64_t count) {
    if (count < 0) throw InputError(fmt::format("{} {}: cannot be negative", option, count));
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
    const Rig rig(job, options, *partition);
    // One rank's search would keep all others waiting, and its times would be theirs too.
    const RunResult result = drive(*rig.simulation, input, options, elapsed,
                                   ranks.is_alone() ? rig.tuner.get() : nullptr, ranks);
    return rig.completed(result, ranks.is_first());
}

RunResult runner::run_launched(const RunOptions& options, const Launch& launch) try {
    const Stopwatch elapsed;
    check_options(options);
    return run_input(read_input(options, *launch.ranks), options, elapsed, launch);
} catch (const std::bad_alloc&) {
    throw out_of_memory();
}

RunResult run(const RunOptions& options) { return runner::run_launched(options, {}); }

}  // namespace whorl
