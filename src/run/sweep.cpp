#include "run/sweep.h"

#include <fmt/format.h>

#include <algorithm>
#include <new>

#include "core/file.h"
#include "core/stopwatch.h"
#include "core/text.h"
#include "run/memory.h"
#include "run/sweep_report.h"

namespace whorl::runner {
namespace {

constexpr int usual_seeds = 5;

struct SweepFiles {
    std::filesystem::path table = "sweep.csv";
    std::filesystem::path plot = "sweep.png";
};

SweepFiles files_of(const RunOptions& options) {
    SweepFiles files;
    for (const std::filesystem::path& save : options.saves) {
        const std::string suffix = lower_case(save.extension().native());
        if (suffix != ".csv" && suffix != ".png") {
            throw InputError(fmt::format(
                "--save {}: unknown suffix; use .csv for the table or .png for the plot",
                save.string()));
        }
        (suffix == ".csv" ? files.table : files.plot) = save;
    }
    for (std::filesystem::path* path : {&files.table, &files.plot}) {
        *path = options.out / *path;
        if (std::error_code absent; std::filesystem::equivalent(*path, options.input, absent)) {
            throw InputError(fmt::format("{}: this would overwrite the input", path->string()));
        }
        check_folder(path->parent_path());
    }
    return files;
}

std::optional<SweepAxis> take_axis(std::vector<SweepAxis>& axes, std::string_view key) {
    const auto found = std::ranges::find(axes, key, &SweepAxis::key);
    if (found == axes.end()) return std::nullopt;
    SweepAxis axis = std::move(*found);
    axes.erase(found);
    return axis;
}

bool is_overridden(const SweepRuns& runs, std::string_view key) {
    return std::ranges::count(runs.input().overrides, key, &Override::key) > 0;
}

/// The axis along which runs are repeats of each other, if there is one.
std::optional<SweepAxis> take_seeds(std::vector<SweepAxis>& axes, const SweepRuns& runs,
                                    int count) {
    const bool is_network = runs.kind() == "network";
    if (count > 0 && (!is_network || is_overridden(runs, "seed"))) {
        throw InputError(is_network
                             ? "--seeds: give either this or seed="
                             : "--seeds: only a network has a seed; give another key a range");
    }
    if (!is_network || is_overridden(runs, "seed")) return take_axis(axes, "seed");
    return axes_of({{"seed", fmt::format("1:{}:1", count > 0 ? count : usual_seeds)}}).front();
}

std::string column_to_plot(const std::string& wanted, const SweepRow& sample) {
    std::vector<std::string_view> names;
    for (const auto& entry : sample.columns.get_ref<const Json::object_t&>())
        names.emplace_back(entry.first);
    if (sample.columns.contains(wanted)) return wanted;
    if (!wanted.empty()) {
        throw InputError(fmt::format("--plot {}: no such column{}; use {}", wanted,
                                     suggestion(wanted, names), alternatives(names)));
    }
    for (const auto* usual : {"packet_latency", "kinetic_energy", "uu_total_rms", "ke", "etotal"}) {
        if (sample.columns.contains(usual)) return usual;
    }
    return "seconds.loop";
}

/// Lays out the curves and their points, runs them, and hands the rows to the points.
void run_curves(SweepRuns& runs, std::vector<SweepAxis> axes, const std::optional<SweepAxis>& seeds,
                bool by_load, SweepResults& results) {
    if (!by_load && axes.empty() && !seeds)
        throw InputError(
            "nothing to sweep; give a key a range, as KEY=A:B:STEP, or a list, as KEY=a,b,c");
    const bool is_by_seed = !by_load && axes.empty();
    if (is_by_seed) axes.push_back(*seeds);
    results.x_key = by_load ? load_key : axes.front().key;
    const std::optional<SweepAxis> x_axis = take_axis(axes, results.x_key);
    const std::vector<Settings> repeats =
        combinations(seeds && !is_by_seed ? std::vector{*seeds} : std::vector<SweepAxis>{});
    const std::vector<Settings> curves = combinations(axes);

    std::vector<Settings> of_first_seed = curves;
    for (Settings& settings : of_first_seed)
        settings.insert(settings.end(), repeats.front().begin(), repeats.front().end());
    const std::vector<Saturation> saturations =
        by_load ? find_saturation(runs, of_first_seed) : std::vector<Saturation>{};
    std::vector<Settings> all;
    for (std::size_t number = 0; number < curves.size(); ++number) {
        SweepResults::Curve& curve = results.curves.emplace_back();
        curve.settings = curves[number];
        if (by_load) curve.saturation = saturations[number];
        for (const std::string& value :
             x_axis ? x_axis->values : rates_up_to(saturations[number])) {
            curve.points.push_back({value, {}});
            for (const Settings& repeat : repeats) {
                Settings& settings = all.emplace_back(curve.settings);
                settings.push_back({results.x_key, value});
                settings.insert(settings.end(), repeat.begin(), repeat.end());
            }
        }
    }
    results.rows = runs.run(all, false);
    const SweepRow* next = results.rows.data();
    for (SweepResults::Curve& curve : results.curves) {
        for (SweepResults::Point& point : curve.points)
            point.rows = {std::exchange(next, next + repeats.size()), repeats.size()};
    }
}

SweepReport verdict_on(const SweepResults& results, bool is_stopped) {
    const std::vector<SweepRow>& rows = results.rows;
    if (is_stopped)
        return {"stopped", "the sweep was stopped; the table has the runs up to there", {}, {}};
    const auto has_failed = [](const SweepRow& row) { return !row.error.empty(); };
    const auto first = std::ranges::find_if(rows, has_failed);
    if (first != rows.end()) {
        return {first->status,
                fmt::format("{} of {} runs failed, the first with {}: {}",
                            std::ranges::count_if(rows, has_failed), rows.size(),
                            as_overrides(first->settings), first->error),
                {},
                {}};
    }
    for (const SweepResults::Curve& curve : results.curves) {
        if (!curve.saturation || curve.saturation->status.empty() || curve.saturation->is_found())
            continue;
        return {curve.saturation->status,
                "the search for saturation met a run that ended with " + curve.saturation->status,
                {},
                {}};
    }
    return {"ok", {}, {}, {}};
}

/// Whether the curves are a network's latency against its load.
bool is_by_load(SweepRuns& runs, const std::vector<SweepAxis>& axes, const SweepRow& sample) {
    const auto rates = std::ranges::find(axes, load_key, &SweepAxis::key);
    if (!sample.columns.contains("offered_flit_rate") ||
        (rates == axes.end() && is_overridden(runs, load_key)))
        return false;
    if (load_follows_rate(runs, sample.settings)) return true;
    if (rates == axes.end() || rates->values.front().starts_with('{')) return false;
    throw InputError(
        "injection_rate: the input's list of rates wins over any single one; sweep lists, as "
        "injection_rate={0.1,0.2},{0.2,0.4}");
}

}  // namespace

SweepReport sweep(const SweepOptions& options) try {
    const Stopwatch elapsed;
    const SweepFiles files = files_of(options.run);
    SweepRuns runs(options);
    std::vector<SweepAxis> axes = axes_of(runs.input().overrides);
    const std::optional<SweepAxis> seeds = take_seeds(axes, runs, options.seeds);
    std::vector<SweepAxis> all_axes = axes;
    if (seeds) all_axes.push_back(*seeds);
    const std::vector<Settings> grid = combinations(all_axes);
    for (const Settings& settings : grid) {
        const bool is_repeat = seeds && settings.back().value != seeds->values.front();
        if (!is_repeat || &settings < grid.data() + seeds->values.size()) runs.check(settings);
    }
    const SweepRow sample = runs.probe(grid.front());
    SweepResults results;
    results.title = options.run.input.filename();
    results.column = column_to_plot(options.column, sample);
    const double setup = elapsed.seconds();

    run_curves(runs, axes, seeds, is_by_load(runs, axes, sample), results);
    const double loop = elapsed.seconds() - setup;
    for (const auto& path : {files.table, files.plot}) make_folder(path.parent_path());
    results.write_table(files.table);
    results.write_plot(files.plot);

    SweepReport report = verdict_on(results, options.run.stop());
    report.text =
        results.text() +
        fmt::format("{} runs in {:.3f} s, on {}: {} and {}\n",
                    std::ranges::count_if(
                        results.rows, [](const SweepRow& row) { return row.status != "stopped"; }),
                    elapsed.seconds(), runs.device(), files.table.string(), files.plot.string());
    Json object{{"status", report.status}};
    if (!report.error.empty()) object["error"] = report.error;
    object["device"] = runs.device();
    object["seconds"] = {{"setup", setup}, {"loop", loop}, {"total", elapsed.seconds()}};
    object.update(results.json());
    report.json = to_text(object);
    report.columns = to_text(results.columns());
    return report;
} catch (const std::bad_alloc&) {
    throw out_of_memory();
}

}  // namespace whorl::runner
