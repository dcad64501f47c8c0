#include "run/loop.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "live/view.h"
#include "run/picture_options.h"
#include "run/saves.h"

namespace whorl::runner {
namespace {

constexpr double batch_seconds = 0.125;
/// A few steps are a poor guide to many, so batches grow by no more than this factor.
constexpr double batch_growth = 16;
constexpr double longest_batch = 1e6;

/// Advances a simulation in batches, and counts only the time of that.
class Pacer {
public:
    explicit Pacer(Simulation& simulation)
        : simulation_(simulation), first_step_(simulation.progress().step) {}

    /// Takes a batch that goes no further than the next multiple of `every`, unless that is 0.
    /// It lasts no longer than about `longest_seconds`, or else one step.
    void advance(std::int64_t every, double longest_seconds) {
        const double share = std::min(longest_seconds / batch_seconds, 1.0);
        const auto steps =
            static_cast<std::int64_t>(std::max(share * static_cast<double>(batch_), 1.0));
        const std::int64_t first = simulation_.progress().step;
        const Stopwatch watch;
        try {
            simulation_.advance(every == 0 ? steps : std::min(steps, every - first % every));
        } catch (...) {
            seconds_ += watch.seconds();
            throw;
        }
        const double spent = watch.seconds();
        seconds_ += spent;
        batch_ = next_batch(batch_, simulation_.progress().step - first, spent);
    }

    [[nodiscard]] double seconds() const { return seconds_; }

    [[nodiscard]] Speed speed() const {
        const Workload workload = simulation_.workload();
        const std::int64_t steps = simulation_.progress().step - first_step_;
        const double work = workload.count * static_cast<double>(steps);
        return {.nanoseconds = work > 0 ? 1e9 * seconds_ / work : 0,
                .per = workload.unit + "-step"};
    }

private:
    Simulation& simulation_;
    std::int64_t first_step_;
    std::int64_t batch_ = 1;
    double seconds_ = 0;
};

/// Writes the present state as a `--save` would, and returns the file's path.
std::filesystem::path save_snapshot(Simulation& simulation, const Input& input,
                                    RunOptions options) {
    options = without_saves(std::move(options));
    options.saves = {fmt::format("snapshot_{}.{}", simulation.progress().step,
                                 simulation.link_loads() ? "csv" : "h5")};
    Saves(options, input, simulation).write_final();
    return options.out / options.saves.front();
}

/// Returns when the simulation has finished, or the caller or a page stops it.
void step_to_end(Simulation& simulation, Pacer& pacer, Saves& saves, const RunOptions& options,
                 tune::Autotuner* tuner, std::optional<live::View>& view) {
    saves.extend_series();
    while (!simulation.progress().finished && !options.stop()) {
        if (view && !view->await_turn(pacer.speed())) return;
        pacer.advance(options.every, view ? view->longest_batch_seconds() : batch_seconds);
        simulation.dump_if_due();
        const Progress now = simulation.progress();
        if (options.every != 0 && now.step % options.every == 0) saves.extend_series();
        options.progress(
            {.step = now.step, .time = now.time, .fraction = now.fraction, .speed = pacer.speed()});
        const double step_seconds = 1e-9 * pacer.speed().nanoseconds * simulation.workload().count;
        if (tuner) tuner->between_batches({pacer.seconds(), step_seconds, now.fraction});
    }
}

}  // namespace

std::int64_t next_batch(std::int64_t asked, std::int64_t taken, double seconds) {
    const double most = std::min(batch_growth * static_cast<double>(asked), longest_batch);
    const double fitting =
        seconds > 0 ? batch_seconds * static_cast<double>(taken) / seconds : most;
    return static_cast<std::int64_t>(std::clamp(fitting, 1.0, most));
}

RunResult drive(Simulation& simulation, const Input& input, const RunOptions& options,
                const Stopwatch& elapsed, tune::Autotuner* tuner) {
    Saves saves(options, input, simulation);
    if (!options.initial.empty()) simulation.load(options.initial);
    std::optional<live::View> view;
    if (options.view) {
        view.emplace(simulation, options, input.name,
                     [&] { return save_snapshot(simulation, input, options); });
    }

    saves.make_folders();
    simulation.start({.folder = options.out,
                      .print = options.print,
                      .warn = options.warn,
                      .inform = options.inform});
    if (view) options.view_opened(view->address());

    RunResult result;
    result.seconds.setup = elapsed.seconds();
    Pacer pacer(simulation);
    try {
        step_to_end(simulation, pacer, saves, options, tuner, view);
        // The state comes first, since the reader of the reports may have gone with the same
        // signal.
        saves.write_final();
        result.status = simulation.finish();
        if (const Progress end = simulation.progress(); !end.finished && view && view->was_quit()) {
            result.status = "quit";
        } else if (!end.finished) {
            result.status = "stopped";
            result.error = fmt::format("{}: stopped after step {}", input.name, end.step);
        } else if (result.status != "ok" && result.status != unstable_status) {
            result.error = fmt::format("{}: the run ended with {}", input.name, result.status);
        }
    } catch (const Error& error) {
        result.status = error.status();
        result.error = error.what();
    }
    result.speed = pacer.speed();
    result.seconds.loop = pacer.seconds();
    result.seconds.total = elapsed.seconds();
    if (view) view->show_end(result);
    return result;
}

}  // namespace whorl::runner
