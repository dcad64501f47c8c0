#include "run/loop.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <utility>

#include "io/pieces.h"
#include "run/checkpoints.h"
#include "run/saves.h"
#include "run/watch.h"

namespace whorl::runner {
namespace {

constexpr double batch_seconds = 0.125;
/// A few steps are a poor guide to many, so batches grow by no more than this factor.
constexpr double batch_growth = 16;
constexpr double longest_batch = 1e6;

/// Advances a simulation in batches, and counts only the time of that.
class Pacer {
public:
    Pacer(Simulation& simulation, const Ranks& ranks)
        : simulation_(simulation), ranks_(ranks), first_step_(simulation.progress().step) {}

    /// As many as last no longer than about so long, or else one.
    [[nodiscard]] std::int64_t steps_within(double seconds) const {
        const double share = std::min(seconds / batch_seconds, 1.0);
        return static_cast<std::int64_t>(std::max(share * static_cast<double>(batch_), 1.0));
    }

    void advance(std::int64_t steps) {
        const std::int64_t first = simulation_.progress().step;
        const double waited = ranks_.waiting_seconds();
        const Stopwatch watch;
        try {
            simulation_.advance(steps);
        } catch (...) {
            seconds_ += watch.seconds();
            throw;
        }
        const double spent = watch.seconds();
        seconds_ += spent;
        waiting_seconds_ += ranks_.waiting_seconds() - waited;
        batch_ = next_batch(batch_, simulation_.progress().step - first, spent);
    }

    [[nodiscard]] double seconds() const { return seconds_; }
    [[nodiscard]] double waiting_share() const {
        return seconds_ > 0 ? waiting_seconds_ / seconds_ : 0;
    }

    [[nodiscard]] Speed speed() const {
        const Workload workload = simulation_.workload();
        const std::int64_t steps = simulation_.progress().step - first_step_;
        const double work = workload.count * static_cast<double>(steps);
        return {.nanoseconds = work > 0 ? 1e9 * seconds_ / work : 0,
                .per = workload.unit + "-step"};
    }

private:
    Simulation& simulation_;
    const Ranks& ranks_;
    std::int64_t first_step_;
    std::int64_t batch_ = 1;
    double seconds_ = 0, waiting_seconds_ = 0;
};

/// In rising order of weight.
enum class Halt { none, time_limit, stopped, quit };

/// Clocks and signals differ between the ranks, so they agree on this before each batch.
struct Intent {
    static Intent of_both(const Intent& a, const Intent& b) {
        return {std::min(a.steps, b.steps), std::max(a.halt, b.halt),
                a.wants_checkpoint || b.wants_checkpoint, a.has_written && b.has_written};
    }

    std::int64_t steps;
    Halt halt;
    bool wants_checkpoint, has_written;
};

bool is_multiple(std::int64_t step, std::int64_t every) { return every != 0 && step % every == 0; }

class Driver {
public:
    Driver(Simulation& simulation, const Input& input, const RunOptions& options,
           const Stopwatch& elapsed, Ranks& ranks)
        : simulation_(simulation),
          input_(input),
          options_(options),
          elapsed_(elapsed),
          ranks_(ranks),
          saves_(options, input, simulation, ranks),
          checkpoints_(simulation, input, options, ranks),
          watch_(simulation, input, options, ranks) {}

    RunResult run(tune::Autotuner* tuner) {
        start();
        RunResult result;
        result.seconds.setup = elapsed_.seconds();
        Pacer pacer(simulation_, ranks_);
        try {
            conclude(step_to_end(pacer, tuner), result);
            result.waiting_share = ranks_.sum(pacer.waiting_share()) / ranks_.count();
        } catch (const Error& error) {
            ranks_.fail(error);
            checkpoints_.salvage();
            result.status = error.status();
            result.error = error.what();
        }
        result.ranks = ranks_.count();
        result.speed = pacer.speed();
        result.seconds.loop = pacer.seconds();
        result.checkpoint_seconds = held_up_seconds_;
        result.seconds.total = elapsed_.seconds();
        watch_.show_end(result);
        return result;
    }

private:
    void start() {
        if (!options_.initial.empty() && !checkpoints_.resumes()) {
            io::require_undamaged(options_.initial, ranks_);
            simulation_.load(options_.initial);
        }
        ranks_.synchronise();  // Bad input on any rank leaves no file.
        saves_.make_folders();
        checkpoints_.start({.folder = options_.out,
                            .print = options_.print,
                            .warn = options_.warn,
                            .inform = options_.inform});
        ranks_.synchronise();  // A failure to start is one on every rank.
        watch_.announce();
    }

    Intent own_intent(const Pacer& pacer) {
        const bool goes_on = watch_.await_turn(pacer.speed()) && !options_.stop();
        Intent intent{pacer.steps_within(watch_.longest_batch_seconds()), Halt::none,
                      checkpoints_.is_due_by_the_clock(), checkpoints_.is_written()};
        // A limit that the start has used up would keep a job from ever getting further.
        if (options_.time_limit > 0 && elapsed_.seconds() >= options_.time_limit &&
            pacer.seconds() > 0)
            intent.halt = Halt::time_limit;
        if (!goes_on) intent.halt = watch_.was_quit() ? Halt::quit : Halt::stopped;
        const std::int64_t step = simulation_.progress().step;
        for (const std::int64_t every : {options_.every, options_.checkpoint_steps}) {
            if (every != 0) intent.steps = std::min(intent.steps, every - step % every);
        }
        return intent;
    }

    void hold_up_for(void (Checkpoints::*work)()) {
        const Stopwatch watch;
        (checkpoints_.*work)();
        held_up_seconds_ += watch.seconds();
    }

    Halt step_to_end(Pacer& pacer, tune::Autotuner* tuner) {
        if (!checkpoints_.resumes()) saves_.extend_series();
        checkpoints_.secure_start();
        while (!simulation_.progress().finished) {
            const Intent intent = ranks_.reduce(own_intent(pacer), Intent::of_both);
            if (intent.halt != Halt::none) return intent.halt;
            if (intent.has_written) hold_up_for(&Checkpoints::commit);
            if (intent.wants_checkpoint) hold_up_for(&Checkpoints::begin);

            checkpoints_.note_advance();
            pacer.advance(intent.steps);
            simulation_.dump_if_due();
            const Progress now = simulation_.progress();
            if (is_multiple(now.step, options_.every)) saves_.extend_series();
            if (is_multiple(now.step, options_.checkpoint_steps) && !now.finished)
                hold_up_for(&Checkpoints::begin);

            const Speed speed = pacer.speed();
            options_.progress({now.step, now.time, now.fraction, speed});
            const double step_seconds = 1e-9 * speed.nanoseconds * simulation_.workload().count;
            if (tuner) tuner->between_batches({pacer.seconds(), step_seconds, now.fraction});
        }
        return Halt::none;
    }

    void conclude(Halt halt, RunResult& result) {
        const bool has_checkpoint =
            checkpoints_.are_kept() ||
            (halt == Halt::stopped && options_.checkpoint_on_stop && checkpoints_.can_be_written());
        // The state comes first, since the reader of the reports may have gone with the same
        // signal.
        if (has_checkpoint) {
            checkpoints_.begin();
            checkpoints_.commit();
        }
        if (halt == Halt::none) simulation_.wind_up();
        if (has_checkpoint && halt != Halt::none) {
            simulation_.resumable()->suspend();
        } else {
            saves_.extend_series();
        }
        saves_.write_final();
        result.status = simulation_.finish();

        if (halt == Halt::quit) {
            result.status = "quit";
        } else if (halt != Halt::none) {
            result.status = halt == Halt::stopped ? "stopped" : "time_limit";
            result.error = fmt::format("{}: stopped {}after step {}", input_.name,
                                       halt == Halt::stopped ? "" : "by its time limit ",
                                       simulation_.progress().step);
            if (has_checkpoint)
                result.error += "; --resume goes on from " + checkpoints_.path().string();
        } else if (result.status != "ok" && result.status != unstable_status) {
            result.error = fmt::format("{}: the run ended with {}", input_.name, result.status);
        }
    }

    Simulation& simulation_;
    const Input& input_;
    const RunOptions& options_;
    const Stopwatch& elapsed_;
    Ranks& ranks_;
    Saves saves_;
    Checkpoints checkpoints_;
    Watch watch_;
    double held_up_seconds_ = 0;
};

}  // namespace

std::int64_t next_batch(std::int64_t asked, std::int64_t taken, double seconds) {
    const double most = std::min(batch_growth * static_cast<double>(asked), longest_batch);
    const double fitting =
        seconds > 0 ? batch_seconds * static_cast<double>(taken) / seconds : most;
    return static_cast<std::int64_t>(std::clamp(fitting, 1.0, most));
}

RunResult drive(Simulation& simulation, const Input& input, const RunOptions& options,
                const Stopwatch& elapsed, tune::Autotuner* tuner, Ranks& ranks) {
    return Driver(simulation, input, options, elapsed, ranks).run(tuner);
}

}  // namespace whorl::runner
