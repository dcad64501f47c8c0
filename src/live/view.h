#pragma once

#include <nlohmann/json.hpp>

#include <cstdint>
#include <deque>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "core/simulation.h"
#include "core/stopwatch.h"
#include "live/mailbox.h"
#include "live/pacing.h"
#include "live/server.h"
#include "whorl/run.h"

namespace whorl::live {

/// The live page of a run. Only the run's own thread touches the simulation: the server's threads
/// leave their requests, and it answers them between batches of steps.
class View {
public:
    /// Saves the present state, and returns where.
    using SaveSnapshot = std::function<std::filesystem::path()>;

    /// Starts to listen. Throws InputError if the port cannot be had.
    View(Watchable& simulation, const RunOptions& options, std::string title,
         SaveSnapshot save_snapshot);
    View(const View&) = delete;
    View& operator=(const View&) = delete;
    ~View();

    [[nodiscard]] std::string address() const { return server_.address(); }

    /// Before each batch: answers the pages. It waits only while the run is paused or ahead of the
    /// clock. False if a page or the caller has stopped the run.
    [[nodiscard]] bool await_turn(const Speed& speed);
    /// Of that batch. Zero stands for a single step.
    [[nodiscard]] double longest_batch_seconds() const;
    [[nodiscard]] bool was_quit() const { return was_quit_; }

    /// Goes on showing the last state, for as long as RunOptions::view_stays says.
    void show_end(const RunResult& result);

private:
    [[nodiscard]] bool is_stopped() const { return was_quit_ || options_.stop(); }
    [[nodiscard]] bool is_at_rest() const { return end_ || (is_paused_ && steps_owed_ == 0); }
    [[nodiscard]] bool was_asked_within(double seconds) const;
    [[nodiscard]] bool keeps_to_clock() const { return simulation_.watched_step_seconds() > 0; }

    /// On the server's threads.
    Response receive(const Request& request);

    void open_letters(double seconds_to_wait);
    Response obey(const Request& request);
    void send_frames();
    Response frame_for(const Request& request);
    void refresh_plots();
    void keep_time();
    [[nodiscard]] nlohmann::ordered_json state() const;

    Watchable& simulation_;
    const RunOptions& options_;
    std::string title_;
    SaveSnapshot save_snapshot_;

    Stopwatch clock_;
    Metronome metronome_;
    Allowance for_frames_, for_plots_;
    std::optional<double> last_asked_at_;
    bool has_stepped_ = false, has_framed_ = false, has_warned_ = false;

    bool is_paused_ = false, was_quit_ = false;
    int steps_owed_ = 0;  ///< single ones, while it is paused
    Speed speed_;
    std::optional<RunResult> end_;

    nlohmann::ordered_json plots_, link_series_;
    std::int64_t plots_version_ = 0, plotted_step_ = -1;
    double plotted_at_ = 0;

    std::deque<Letter> frame_letters_;
    Mailbox mailbox_;
    Server server_;  ///< the last, since its threads use the others
};

}  // namespace whorl::live
