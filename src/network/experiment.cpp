#include "network/experiment.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/archive.h"
#include "core/resumable.h"
#include "network/report.h"

namespace whorl::network {
namespace {

constexpr int steady_periods_to_stop = 3;
constexpr Cycle cycles_between_reports = 1000;

bool exceeds(double value, double threshold) { return threshold >= 0 && value > threshold; }

double relative_change(double& previous, double present) {
    return std::abs((present - std::exchange(previous, present)) / present);
}

}  // namespace

Experiment::Experiment(const Study& study, Engine& engine, const Outlets& outlets,
                       OutputFile::Mode mode)
    : study_(study),
      schedule_(study.schedule),
      engine_(engine),
      outlets_(outlets),
      logs_(study, outlets, mode),
      synthetic_(engine, study.classes,
                 schedule_.mode == Mode::batch ? std::optional(schedule_.batch) : std::nullopt,
                 schedule_.counts_queueing),
      overall_(study.classes.size()) {
    if (schedule_.mode == Mode::trace) playback_.emplace(engine, study.trace, study.format);
    if (playback_ || synthetic_.needs_outcomes() || logs_.wants_packets()) engine.keep_outcomes();
}

Experiment::Experiment(const Study& study, Engine& engine, const Outlets& outlets)
    : Experiment(study, engine, outlets, OutputFile::Mode::replace) {
    print(study.preamble);
    begin_simulation();
}

Experiment::Experiment(const Study& study, Engine& engine, const Outlets& outlets,
                       const Recall& recall)
    : Experiment(study, engine, outlets, OutputFile::Mode::append) {
    Archive::read(recall.notes(), [&](Archive& archive) { keep(archive); });
    Tapes tapes(recall);
    keep_bulk(tapes);
    // That is still owed if the checkpoint is of a last cycle, and the end has been raised.
    leave_phases_that_are_done();
}

Memento Experiment::remember() {
    logs_.flush();
    Memento memento{engine_.now(), Archive::write([&](Archive& archive) { keep(archive); })};
    Tapes tapes;
    keep_bulk(tapes);
    std::move(tapes).move_into(memento);
    return memento;
}

void Experiment::keep(Archive& archive) {
    archive("engine", engine_)("traffic", synthetic_)("watchdog", watchdog_);
    archive("phase", phase_)("phase_started_at", phase_started_at_)("started_at", started_at_);
    archive("cleared_at", cleared_at_)("closed_at", closed_at_);
    archive("batch_started_at", batch_started_at_)("batch_times", batch_times_);
    archive("rounds", rounds_)("steady_periods", steady_periods_)("previous", previous_);
    archive("is_warm", is_warm_)("is_measuring", is_measuring_);
    archive("cycles_without_arrival", cycles_without_arrival_)("ended_flits", ended_flits_);
    archive("ending", ending_)("durations", durations_)("overall", overall_);
    archive("deadlock", deadlock_);
}

void Experiment::keep_bulk(Tapes& tapes) {
    engine_.keep_bulk(tapes);
    playback_ ? playback_->keep_bulk(tapes["trace"]) : synthetic_.keep_bulk(tapes["traffic"]);
}

void Experiment::advance() {
    run_cycle();
    if (ending_ == Ending::not_yet) report_on_waiting();
    leave_phases_that_are_done();
}

void Experiment::leave_phases_that_are_done() {
    while (!is_over() && leave_phase_if_done()) {
    }
}

void Experiment::wind_up() {
    if (ending_ == Ending::not_yet) cut_short();
    if (ending_ == Ending::complete) print(overall_block(study_, overall_));
}

void Experiment::run_cycle() {
    const bool is_busy = engine_.has_flits_in_flight();
    if (is_busy && cycles_without_arrival_++ >= schedule_.cycles_before_warning) {
        cycles_without_arrival_ = 0;
        print("WARNING: Possible network deadlock.\n");
        end_if_deadlocked(watchdog_.look(engine_));
        if (deadlock_) return;
    }
    if (!is_busy && phase_ == Phase::playing && playback_->next_departure() > engine_.now() &&
        !engine_.has_credits_in_flight()) {
        engine_.skip_to(
            std::min(playback_->next_departure(), schedule_.last_cycle.value_or(INT64_MAX)));
        // A longer run would not run a cycle here, and any moves the routers' clock on.
        if (is_at_last_cycle()) return;
    }
    engine_.run_cycle(playback_ ? static_cast<Traffic&>(*playback_) : synthetic_);
    for (const Packet& outcome : engine_.outcomes()) {
        if (playback_) playback_->learn(outcome);
        if (!playback_ && synthetic_.needs_outcomes()) synthetic_.learn(outcome);
    }
    logs_.add_packets(engine_.outcomes(), engine_.now() - 1);
    if (const std::int64_t ended = engine_.ended_flits();
        std::exchange(ended_flits_, ended) != ended)
        cycles_without_arrival_ = 0;
    if (Watchdog::is_due(engine_)) end_if_deadlocked(watchdog_.look(engine_));
}

void Experiment::end_if_deadlocked(std::optional<Deadlock> found) {
    deadlock_ = std::move(found);
    if (deadlock_) ending_ = Ending::deadlock;
}

void Experiment::report_on_waiting() {
    if (phase_ == Phase::sending_batch && logs_.wants_sent_packets())
        logs_.add_sent_packets(synthetic_.issued());
    if (cycles_in_phase() % cycles_between_reports != 0) return;
    if (phase_ == Phase::awaiting_marked && end_if_overloaded(true)) return;
    if (phase_ == Phase::awaiting_marked || phase_ == Phase::emptying)
        print(remaining_block(engine_));
    if (phase_ == Phase::awaiting_batch) print(remaining_block(engine_) + '.');
}

void Experiment::enter(Phase phase) {
    phase_ = phase;
    phase_started_at_ = engine_.now();
}

bool Experiment::leave_phase_if_done() {
    switch (phase_) {
        case Phase::sampling:
            if (cycles_in_phase() < schedule_.period) return false;
            end_period();
            break;
        case Phase::awaiting_marked:
            if (has_marked_packets_to_come()) return false;
            begin_emptying();
            break;
        case Phase::sending_batch:
            if (cycles_in_phase() == 0 || !synthetic_.has_issued_batch()) return false;
            print(fmt::format(
                "Batch injected. Time used is {} cycles.\nWaiting for batch to complete...\n",
                cycles_in_phase()));
            enter(Phase::awaiting_batch);
            break;
        case Phase::awaiting_batch:
            if (engine_.has_flits_in_flight()) return false;
            end_batch();
            break;
        case Phase::playing:
            if (playback_->fraction_done() < 1) return false;
            print_statistics();
            stop_measuring();
            begin_emptying();
            break;
        case Phase::emptying:
            if (engine_.has_flits_in_flight()) return false;
            enter(Phase::awaiting_credits);
            break;
        case Phase::awaiting_credits:
            if (engine_.has_credits_in_flight()) return false;
            end_simulation();
            if (std::ssize(durations_) < schedule_.simulations) {
                begin_simulation();
            } else {
                ending_ = Ending::complete;
            }
    }
    return true;
}

void Experiment::begin_simulation() {
    started_at_ = engine_.now();
    closed_at_.reset();
    rounds_ = steady_periods_ = 0;
    is_warm_ = is_measuring_ = false;
    previous_.assign(study_.classes.size(), {});
    batch_times_ = {};
    synthetic_.begin_simulation();
    engine_.set_window(Engine::Window::warming_up);
    if (schedule_.has_rates()) return begin_period();
    start_measuring();
    if (playback_) return enter(Phase::playing);
    begin_batch();
}

void Experiment::clear_statistics() {
    engine_.clear_statistics();
    cleared_at_ = engine_.now();
}

void Experiment::start_measuring() {
    is_measuring_ = true;
    clear_statistics();
    synthetic_.start_marking();
    engine_.set_window(Engine::Window::measuring);
}

void Experiment::stop_measuring() {
    closed_at_ = engine_.now();
    synthetic_.stop_marking();
    engine_.set_window(Engine::Window::closed);
}

void Experiment::begin_period() {
    if (is_warm_ && !is_measuring_) start_measuring();
    if (!is_warm_ && rounds_ % 2 == 0) clear_statistics();
    enter(Phase::sampling);
}

/// Prints the changes, and returns whether all are within their thresholds.
bool Experiment::compare_with_last_period() {
    bool is_steady = true;
    for (int number = 0; number < std::ssize(study_.classes); ++number) {
        if (!study_.classes[number].is_measured) continue;
        const Sample sample(engine_, number, window());
        const double latency =
            relative_change(previous_[number].latency, sample.measures[PACKET_LATENCY].mean);
        const double throughput =
            relative_change(previous_[number].throughput, sample.measures[ACCEPTED_FLIT_RATE].mean);
        print(fmt::format("latency change    = {:g}\nthroughput change = {:g}\n", latency,
                          throughput));
        const Thresholds::Changes& allowed = is_warm_ ? schedule_.thresholds[number].to_stop
                                                      : schedule_.thresholds[number].to_warm_up;
        is_steady &= !exceeds(throughput, allowed.throughput) &&
                     !(schedule_.mode == Mode::latency && exceeds(latency, allowed.latency));
    }
    return is_steady;
}

void Experiment::end_period() {
    print_statistics();
    const bool is_steady = compare_with_last_period();
    const bool has_own_end = !schedule_.last_cycle;
    if (has_own_end && schedule_.mode == Mode::latency && end_if_overloaded(false)) return;
    ++rounds_;
    if (is_warm_) {
        steady_periods_ = is_steady ? steady_periods_ + 1 : 0;
    } else if (schedule_.warm_up_periods > 0 ? rounds_ >= schedule_.warm_up_periods : is_steady) {
        print(fmt::format("Warmed up ...Time used is {} cycles\n", time()));
        is_warm_ = true;
    }
    if (!has_own_end ||
        (rounds_ < schedule_.most_periods && steady_periods_ < steady_periods_to_stop))
        return begin_period();
    stop_measuring();
    if (!is_warm_) return end_without_answer(Ending::unsettled);
    if (schedule_.mode == Mode::throughput) return begin_emptying();
    print("Draining all recorded packets ...\n");
    enter(Phase::awaiting_marked);
}

bool Experiment::end_if_overloaded(bool of_unmeasured_too) {
    for (int number = 0; number < std::ssize(study_.classes); ++number) {
        const double threshold = schedule_.thresholds[number].latency;
        if (!of_unmeasured_too && !study_.classes[number].is_measured) continue;
        if (!exceeds(Sample(engine_, number, window()).latency_so_far(engine_.now()), threshold))
            continue;
        print(
            fmt::format("Average latency for class {} exceeded {:g} cycles. Aborting simulation.\n",
                        number, threshold));
        write_statistics();
        end_without_answer(Ending::unstable);
        return true;
    }
    return false;
}

void Experiment::end_without_answer(Ending ending) {
    if (phase_ == Phase::sampling) print("Too many sample periods needed to converge\n");
    print("Simulation unstable, ending ...\n");
    ending_ = ending;
    end_if_deadlocked(Watchdog::prove_deadlock(engine_));
}

bool Experiment::has_marked_packets_to_come() const {
    for (int number = 0; number < std::ssize(study_.classes); ++number) {
        if (!study_.classes[number].is_measured) continue;
        if (engine_.in_flight(number).marked_flits > 0 || !synthetic_.has_caught_up(number))
            return true;
    }
    return false;
}

void Experiment::begin_batch() {
    synthetic_.begin_batch();
    batch_started_at_ = engine_.now();
    print(fmt::format("Sending batch {} ({} packets)...\n", rounds_ + 1, schedule_.batch.size));
    enter(Phase::sending_batch);
}

void Experiment::end_batch() {
    const Accounts accounts = engine_.accounts();
    // The 1 is BookSim's number for the state of measuring.
    print(fmt::format(
        "\nBatch received. Time used is {} cycles.\nLast packet was {}, last flit was {}.\n1\n",
        cycles_in_phase(), accounts.last_packet.id, accounts.last_flit.id));
    batch_times_.add(engine_.now() - batch_started_at_);
    print_statistics();
    print(batch_block(batch_times_));
    if (++rounds_ < schedule_.batches) return begin_batch();
    stop_measuring();
    begin_emptying();
}

void Experiment::begin_emptying() {
    print("Draining remaining packets ...\n");
    synthetic_.stop();
    enter(Phase::emptying);
}

void Experiment::end_simulation() {
    print(fmt::format("Time taken is {} cycles\n", time()));
    durations_.push_back(time());
    write_statistics();
    for (int number = 0; number < std::ssize(overall_); ++number)
        overall_[number].add(Sample(engine_, number, window()), batch_times_);
}

void Experiment::cut_short() {
    end_if_deadlocked(Watchdog::prove_deadlock(engine_));
    if (deadlock_) return;
    print_statistics();
    end_simulation();
    ending_ = Ending::complete;
}

void Experiment::print_statistics() const {
    for (int number = 0; number < std::ssize(study_.classes); ++number) {
        if (study_.classes[number].is_measured)
            print(period_block(number, Sample(engine_, number, window())));
    }
}

void Experiment::write_statistics() {
    if (!logs_.wants_statistics()) return;
    std::string text = "%=================================\n";
    for (int number = 0; number < std::ssize(study_.classes); ++number) {
        if (study_.classes[number].is_measured) text += matlab_block(engine_, number, window());
    }
    if (schedule_.mode == Mode::batch)
        text += fmt::format("batch_time = {:g};\n", batch_times_.mean());
    logs_.add_statistics(text);
}

double Experiment::fraction_done() const {
    if (is_over()) return 1;
    if (schedule_.last_cycle) return quotient(engine_.now(), *schedule_.last_cycle);
    if (playback_) return playback_->fraction_done();
    double of_this = 0;
    if (schedule_.mode == Mode::batch) {
        const double of_batch =
            quotient(std::ranges::min(synthetic_.issued()), schedule_.batch.size + std::int64_t{1});
        of_this = (rounds_ + of_batch) / schedule_.batches;
    } else {
        const std::int64_t to_come = std::max(schedule_.warm_up_periods - rounds_, 0) +
                                     std::int64_t{steady_periods_to_stop} - steady_periods_;
        of_this =
            quotient(time(), std::min<std::int64_t>(rounds_ + to_come, schedule_.most_periods) *
                                 schedule_.period);
    }
    return (static_cast<double>(durations_.size()) + std::min(of_this, 0.99)) /
           schedule_.simulations;
}

std::vector<Cycle> Experiment::durations() const {
    std::vector<Cycle> all = durations_;
    if (ending_ != Ending::complete) all.push_back(time());
    return all;
}

std::vector<Overall> Experiment::results() const {
    if (ending_ == Ending::complete) return overall_;
    std::vector<Overall> present(overall_.size());
    for (int number = 0; number < std::ssize(present); ++number)
        present[number].add(Sample(engine_, number, window()), batch_times_);
    return present;
}

}  // namespace whorl::network
