// When a page may have the solver's time, and when a solver that keeps to the clock may step.
// Times are seconds on one clock, which the caller reads.
#pragma once

#include <algorithm>

namespace whorl::live {

/// Lets some work take a share of the time. The work is paid for afterwards, by going without.
class Allowance {
public:
    explicit Allowance(double share) : share_(share) {}

    [[nodiscard]] bool allows(double now) const { return now >= paid_at_; }

    void charge(double start, double end) {
        paid_at_ = std::max(paid_at_, start - saved_seconds) + (end - start) / share_;
    }

private:
    /// The share of so much time may be saved up, so that one slow frame makes no gap.
    static constexpr double saved_seconds = 0.5;

    double share_;
    double paid_at_ = 0;
};

/// Beats once for each step.
class Metronome {
public:
    explicit Metronome(double step_seconds) : step_seconds_(step_seconds) {}

    /// Zero or less once the next step is due.
    [[nodiscard]] double seconds_left(double now) const { return due_ - now; }

    /// At the start, and after a pause.
    void restart(double now) {
        due_ = counted_from_ = now;
        steps_ = 0;
    }

    void note_step(double now) {
        if (now - counted_from_ >= counted_seconds) {
            pace_ = steps_ * step_seconds_ / (now - counted_from_);
            counted_from_ = now;
            steps_ = 0;
        }
        ++steps_;
        due_ = std::max(due_, now - longest_lag) + step_seconds_;
    }

    /// Of late, as a share of real time.
    [[nodiscard]] double pace() const { return pace_; }
    [[nodiscard]] bool is_behind() const { return pace_ < 0.9; }

private:
    static constexpr double counted_seconds = 2;
    /// More than this is not made up for, since that would look like a fast-forward.
    static constexpr double longest_lag = 0.1;

    double step_seconds_;
    double due_ = 0;
    double counted_from_ = 0;
    int steps_ = 0;
    double pace_ = 1;
};

}  // namespace whorl::live
