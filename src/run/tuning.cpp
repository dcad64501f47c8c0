#include "run/tuning.h"

#include <fmt/format.h>

#include "core/json.h"
#include "core/stopwatch.h"
#include "device/choice.h"
#include "run/input.h"
#include "run/kinds.h"
#include "tune/report.h"

namespace whorl::runner {
namespace {}  // namespace

TuneReport tune_input(const TuneOptions& options) {
    const Stopwatch elapsed;
    const RunOptions& run = options.run;
    const Input input = read_input(run);
    const Job job = read_job(input, run);
    // `auto` takes the device of a long run, since only that gains.
    const auto device = device::open({.name = run.device, .threads = run.threads});
    const std::optional<tune::Tunable> tunable = job.tunable(*device);
    if (!tunable) throw InputError(fmt::format("{}: its kernels have nothing to tune", input.name));

    const tune::Key key = tune::key_of(*tunable, device->properties());
    std::optional<tune::Record> record = tune::load(key, tunable->space);
    std::optional<tune::Result> result;
    TuneReport report;
    if (!record || !options.as_defines) {
        tune::SearchOptions wanted{.seconds = options.seconds, .stop = run.stop};
        if (record) wanted.hint = record->configuration;
        result = tune::search(*tunable, *tune::machine_with(*device, run.threads), wanted);
        tune::warn_of_faults(*tunable, *result, run.warn);
        record = tune::record_of(key, *result);
        report.stopped = run.stop();
        if (!report.stopped && !tune::store(*record)) {
            run.warn(
                "the cache cannot be written, so the result is not kept; set WHORL_CACHE_DIR, or "
                "pin the result with --tuning");
        }
    }

    const std::string& description = device->properties().description;
    const double total = elapsed.seconds();
    const double loop = result ? result->seconds - result->bench_seconds : 0;
    Json object{{"status", report.stopped ? "stopped" : "ok"},
                {"device", description},
                {"seconds", {{"setup", total - loop}, {"loop", loop}, {"total", total}}},
                {"result", to_json(*record)}};
    if (options.as_defines) {
        object["defines"] = report.text = tune::defines(tunable->space, *record);
    } else {
        report.text = fmt::format("{}\n{}", description, tune::ranking_table(*tunable, *result));
        object.update(tune::ranking_json(*tunable, *result));
    }
    report.json = to_text(object);
    return report;
}

TuneReport list_tunings() {
    const std::vector<tune::Record> records = tune::stored_records();
    Json results = Json::array();
    for (const tune::Record& record : records) results.push_back(to_json(record));
    return {.text = tune::record_list(records),
            .json = to_text({{"status", "ok"}, {"results", results}})};
}

}  // namespace whorl::runner
