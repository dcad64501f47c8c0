#pragma once

#include <optional>
#include <vector>

#include "core/simulation.h"
#include "network/logs.h"
#include "network/results.h"
#include "network/study.h"
#include "network/watchdog.h"

namespace whorl::network {

/// BookSim's procedure: warm up, measure, wait for the measured packets and empty the network, or
/// send batches; and all that once for each simulation. It prints BookSim's report as it goes.
class Experiment {
public:
    enum class Ending { not_yet, complete, unstable, unsettled, deadlock };

    /// All three outlive it.
    Experiment(const Study& study, Engine& engine, const Outlets& outlets);
    /// Goes on from a checkpoint, with a new engine.
    Experiment(const Study& study, Engine& engine, const Outlets& outlets, const Recall& recall);

    /// One cycle, and any before it in which a trace has nothing to do.
    void advance();
    /// Once it is over: ends a simulation that `--steps` has cut short, and prints the overall
    /// results.
    void wind_up();
    /// With the engine's state.
    [[nodiscard]] Memento remember();
    void close() { logs_.close(); }

    [[nodiscard]] Ending ending() const { return ending_; }
    [[nodiscard]] bool is_over() const { return ending_ != Ending::not_yet || is_at_last_cycle(); }
    [[nodiscard]] double fraction_done() const;
    /// Of each simulation that has ended, and of one that was cut short.
    [[nodiscard]] std::vector<Cycle> durations() const;
    /// Of each class. Unless the run is complete, these are the statistics as they stand.
    [[nodiscard]] std::vector<Overall> results() const;
    /// The cycles over which rates and loads have been counted.
    [[nodiscard]] Cycle window() const { return closed_at_.value_or(engine_.now()) - cleared_at_; }
    [[nodiscard]] const std::optional<Deadlock>& deadlock() const { return deadlock_; }
    [[nodiscard]] const Playback* playback() const { return playback_ ? &*playback_ : nullptr; }

private:
    enum class Phase {
        sampling,
        awaiting_marked,
        sending_batch,
        awaiting_batch,
        playing,
        emptying,
        awaiting_credits
    };

    /// From one period to the next, of one class.
    struct Previous {
        double latency = 0;
        double throughput = 0;

        void keep(auto& archive) { archive("latency", latency)("throughput", throughput); }
    };

    Experiment(const Study& study, Engine& engine, const Outlets& outlets, OutputFile::Mode mode);

    void keep(Archive& archive);
    void keep_bulk(Tapes& tapes);

    [[nodiscard]] Cycle time() const { return engine_.now() - started_at_; }
    [[nodiscard]] Cycle cycles_in_phase() const { return engine_.now() - phase_started_at_; }
    [[nodiscard]] bool is_at_last_cycle() const { return schedule_.last_cycle == engine_.now(); }
    void print(std::string_view text) const { outlets_.print(text); }

    void run_cycle();
    void end_if_deadlocked(std::optional<Deadlock> found);
    void enter(Phase phase);
    /// Returns whether it has.
    bool leave_phase_if_done();
    void leave_phases_that_are_done();
    void report_on_waiting();

    void begin_simulation();
    void begin_period();
    void end_period();
    [[nodiscard]] bool compare_with_last_period();
    void begin_batch();
    void end_batch();
    void start_measuring();
    void stop_measuring();
    void begin_emptying();
    void end_simulation();
    void cut_short();
    bool end_if_overloaded(bool of_unmeasured_too);
    void end_without_answer(Ending ending);

    void clear_statistics();
    [[nodiscard]] bool has_marked_packets_to_come() const;
    void print_statistics() const;
    void write_statistics();

    const Study& study_;
    const Schedule& schedule_;
    Engine& engine_;
    const Outlets& outlets_;
    Logs logs_;
    SyntheticTraffic synthetic_;
    std::optional<Playback> playback_;
    Watchdog watchdog_;

    Phase phase_ = Phase::sampling;
    Cycle phase_started_at_ = 0;
    Cycle started_at_ = 0;  ///< of this simulation
    Cycle cleared_at_ = 0;
    std::optional<Cycle> closed_at_;
    Cycle batch_started_at_ = 0;
    int rounds_ = 0;  ///< periods or batches that have ended
    int steady_periods_ = 0;
    bool is_warm_ = false;
    bool is_measuring_ = false;
    int cycles_without_arrival_ = 0;
    std::int64_t ended_flits_ = 0;
    std::vector<Previous> previous_;
    Tally batch_times_;

    Ending ending_ = Ending::not_yet;
    std::vector<Cycle> durations_;
    std::vector<Overall> overall_;
    std::optional<Deadlock> deadlock_;
};

}  // namespace whorl::network
