#include "run/analyse.h"

#include <new>

#include "analysis/request.h"
#include "core/stopwatch.h"
#include "run/loop.h"
#include "run/memory.h"
#include "run/prepared_run.h"
#include "run/replay.h"
#include "run/rig.h"

namespace whorl::runner {

RunResult analyse(const std::vector<std::filesystem::path>& files, RunOptions options) try {
    const Stopwatch elapsed;
    check_options(options);
    if (!analysis::is_wanted(options.analysis))
        throw InputError("nothing is asked for; add --find, --spectrum, --profile or --histogram");
    options.every = 1;
    const SavedSeries series(files);
    // Reading takes longer than a CPU's analysis, so `auto` starts no GPU.
    const Job job{.kind = "saved",
                  .make_simulation =
                      [&](device::Device& /*device*/, const grid::Partition& /*partition*/) {
                          return make_replay(series, "", 0);
                      },
                  .tunable = [](device::Device& /*device*/) { return std::nullopt; }};
    const Rig rig(job, options, {});
    Input input;
    input.name = series.entries().front().path;
    return rig.completed(drive(*rig.simulation, input, options, elapsed));
} catch (const std::bad_alloc&) {
    throw out_of_memory();
}

}  // namespace whorl::runner
