#include "run/loop.h"

#include <fmt/format.h>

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

class Driver final : public Course {
public:
    Driver(Simulation& simulation, const Input& input, const RunOptions& options,
           const Stopwatch& elapsed, tune::Autotuner* tuner, Ranks& ranks)
        : simulation_(simulation),
          input_(input),
          options_(options),
          elapsed_(elapsed),
          tuner_(tuner),
          ranks_(ranks),
          saves_(options, input, simulation, ranks),
          checkpoints_(simulation, input, options, ranks),
          watch_(simulation, input, options, ranks) {
        start();
        result_.seconds.setup = elapsed_.seconds();
        pacer_.emplace(simulation_, ranks_);
    }

    RunResult run() {
        attempt([&] {
            if (!checkpoints_.resumes()) saves_.extend_series();
            checkpoints_.secure_start();
            Halt halt = Halt::none;
            while (halt == Halt::none && !simulation_.progress().finished)
                halt = take_batch(INT64_MAX);
            conclude(halt);
        });
        watch_.show_end(result_);
        return result_;
    }

    void advance(std::int64_t steps) override {
        attempt([&] {
            if (steps > 0 && !simulation_.progress().finished) take_batch(steps);
            if (simulation_.progress().finished) conclude(Halt::none);
        });
    }

    void quit() override {
        attempt([&] { conclude(Halt::quit); });
    }

    [[nodiscard]] const RunResult& result() const override { return result_; }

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

    /// A failure ends the run, and becomes its result.
    template <class Work>
    void attempt(const Work& work) {
        try {
            work();
        } catch (const Error& error) {
            ranks_.fail(error);
            checkpoints_.salvage();
            result_.status = error.status();
            result_.error = error.what();
        }
        result_.ranks = ranks_.count();
        result_.speed = pacer_->speed();
        result_.seconds.loop = pacer_->seconds();
        result_.seconds.total = elapsed_.seconds();
    }

    Intent own_intent() {
        const Pacer& pacer = *pacer_;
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
        result_.checkpoint_seconds += watch.seconds();
    }

    Halt take_batch(std::int64_t most_steps) {
        Pacer& pacer = *pacer_;
        const Intent intent = ranks_.reduce(own_intent(), Intent::of_both);
        if (intent.halt != Halt::none) return intent.halt;
        if (intent.has_written) hold_up_for(&Checkpoints::commit);
        if (intent.wants_checkpoint) hold_up_for(&Checkpoints::begin);

        checkpoints_.note_advance();
        pacer.advance(std::min(intent.steps, most_steps));
        simulation_.dump_if_due();
        const Progress now = simulation_.progress();
        if (is_multiple(now.step, options_.every)) saves_.extend_series();
        if (is_multiple(now.step, options_.checkpoint_steps) && !now.finished)
            hold_up_for(&Checkpoints::begin);

        const Speed speed = pacer.speed();
        options_.progress({now.step, now.time, now.fraction, speed});
        const double step_seconds = 1e-9 * speed.nanoseconds * simulation_.workload().count;
        if (tuner_) tuner_->between_batches({pacer.seconds(), step_seconds, now.fraction});
        return Halt::none;
    }

    void conclude(Halt halt) {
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
        simulation_.settle();
        if (has_checkpoint && halt != Halt::none) {
            simulation_.resumable()->suspend();
        } else {
            saves_.extend_series();
        }
        saves_.write_final();
        result_.status = simulation_.finish();

        if (halt == Halt::quit) {
            result_.status = "quit";
        } else if (halt != Halt::none) {
            result_.status = halt == Halt::stopped ? "stopped" : "time_limit";
            result_.error = fmt::format("{}: stopped {}after step {}", input_.name,
                                        halt == Halt::stopped ? "" : "by its time limit ",
                                        simulation_.progress().step);
            if (has_checkpoint)
                result_.error += "; --resume goes on from " + checkpoints_.path().string();
        } else if (result_.status != "ok" && result_.status != unstable_status) {
            result_.error = fmt::format("{}: the run ended with {}", input_.name, result_.status);
        }
        result_.waiting_share = ranks_.sum(pacer_->waiting_share()) / ranks_.count();
        const Ranks::HaloCount halos = ranks_.sum(ranks_.halos_sent());
        result_.halo_messages = halos.messages;
        result_.halo_bytes = halos.bytes;
    }

    Simulation& simulation_;
    const Input& input_;
    const RunOptions& options_;
    const Stopwatch& elapsed_;
    tune::Autotuner* tuner_;
    Ranks& ranks_;
    Saves saves_;
    Checkpoints checkpoints_;
    Watch watch_;
    std::optional<Pacer> pacer_;
    RunResult result_;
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
    return Driver(simulation, input, options, elapsed, tuner, ranks).run();
}

std::unique_ptr<Course> start_course(Simulation& simulation, const Input& input,
                                     const RunOptions& options, const Stopwatch& elapsed,
                                     tune::Autotuner* tuner) {
    return std::make_unique<Driver>(simulation, input, options, elapsed, tuner, Ranks::alone());
}

}  // namespace whorl::runner
