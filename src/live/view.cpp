#include "live/view.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "live/frames.h"
#include "live/page.h"
#include "live/plots.h"

namespace whorl::live {
namespace {

// With the shorter batches, these keep what watching costs a run under 5% of its time.
constexpr double share_for_frames = 0.025;
constexpr double share_for_plots = 0.005;
constexpr double watched_batch_seconds = 0.025;

constexpr double seconds_between_plots = 0.25;
/// How often a run at rest looks for a signal.
constexpr double nap_seconds = 0.05;
/// A page that is silent for so long counts as closed.
constexpr double page_silence_seconds = 3;

/// Commands have more room, so that pages which want frames cannot lock them out.
constexpr int most_waiting_for_frames = 16;
constexpr int most_waiting_for_commands = 24;

bool wants_frame(const Request& request) {
    return request.method == "GET" && request.path == "frame";
}

/// Whether a number that the page sends back from its last frame is still true.
bool has_seen(const Request& request, const std::string& key, std::int64_t number) {
    const auto entry = request.query.find(key);
    return entry != request.query.end() && entry->second == std::to_string(number);
}

/// No request may end the run by failing.
void reply_to(Letter& letter, const std::function<Response(const Request&)>& answer) {
    try {
        letter.reply.set_value(answer(letter.request));
    } catch (const InputError& error) {
        letter.reply.set_value({Status::bad_request, error.what()});
    } catch (const std::exception& error) {
        letter.reply.set_value({Status::failed, error.what()});
    }
}

Response json_response(const nlohmann::ordered_json& value) {
    return {Status::ok, json_text(value), "application/json"};
}

/// A network has no series of its own, so it gets one while it is watched.
void add_link_row(nlohmann::ordered_json& series, std::int64_t step, const LinkLoads& loads) {
    if (loads.cycles == 0) return;
    double sum = 0;
    double greatest = 0;
    int alive = 0;
    for (const LinkLoads::Link& link : loads.links) {
        sum += link.load;
        greatest = std::max(greatest, link.load);
        alive += link.is_dead ? 0 : 1;
    }
    series["step"].push_back(step);
    series["mean load"].push_back(sum / std::max(alive, 1));
    series["greatest load"].push_back(greatest);
    series["dead channels"].push_back(std::ssize(loads.links) - alive);
}

}  // namespace

View::View(Watchable& simulation, const RunOptions& options, std::string title,
           SaveSnapshot save_snapshot)
    : simulation_(simulation),
      options_(options),
      title_(std::move(title)),
      save_snapshot_(std::move(save_snapshot)),
      metronome_(simulation.watched_step_seconds()),
      for_frames_(share_for_frames),
      for_plots_(share_for_plots),
      server_(options.port, std::bind_front(&View::receive, this)) {}

View::~View() {
    mailbox_.close();
    frame_letters_.clear();
}

bool View::await_turn(const Speed& speed) {
    speed_ = speed;
    if (!has_stepped_) metronome_.restart(clock_.seconds());
    for (double seconds_to_wait = 0;;) {
        open_letters(seconds_to_wait);
        if (is_stopped()) return false;
        send_frames();
        seconds_to_wait = is_at_rest()
                              ? nap_seconds
                              : std::min(metronome_.seconds_left(clock_.seconds()), nap_seconds);
        if (seconds_to_wait <= 0) break;
    }
    has_stepped_ = true;
    if (is_paused_) {
        --steps_owed_;
    } else if (keeps_to_clock()) {
        keep_time();
    }
    return true;
}

double View::longest_batch_seconds() const {
    if (is_paused_ || keeps_to_clock()) return 0;
    return was_asked_within(1) ? watched_batch_seconds : HUGE_VAL;
}

void View::show_end(const RunResult& result) {
    end_ = result;
    speed_ = result.speed;
    plotted_step_ = -1;  // The last row of a series may come after the last step.
    open_letters(0);
    // A run of no steps is there only to be looked at.
    const auto stays = [&] {
        return !is_stopped() &&
               (options_.view_stays || !has_stepped_ || was_asked_within(page_silence_seconds));
    };
    if (stays()) options_.view_waits();
    for (; stays(); open_letters(nap_seconds)) send_frames();
}

bool View::was_asked_within(double seconds) const {
    return !frame_letters_.empty() ||
           (last_asked_at_ && clock_.seconds() - *last_asked_at_ < seconds);
}

Response View::receive(const Request& request) {
    if (request.method == "GET") {
        if (auto file = page_file(request.path)) return *std::move(file);
    }
    return mailbox_.ask(request,
                        wants_frame(request) ? most_waiting_for_frames : most_waiting_for_commands);
}

void View::open_letters(double seconds_to_wait) {
    for (Letter& letter : mailbox_.collect(seconds_to_wait)) {
        if (wants_frame(letter.request)) {
            frame_letters_.push_back(std::move(letter));
        } else {
            reply_to(letter, std::bind_front(&View::obey, this));
        }
        last_asked_at_ = clock_.seconds();
    }
}

Response View::obey(const Request& request) {
    const std::string order = request.method + ' ' + request.path;
    if (order == "GET scene") {
        nlohmann::ordered_json scene = describe_scene(simulation_);
        scene["title"] = title_;
        return json_response(scene);
    }
    if (order == "POST snapshot") {
        if (end_ && !end_->error.empty() && !simulation_.progress().finished)
            throw InputError("a state that has broken down is not saved");
        const std::filesystem::path path = save_snapshot_();
        metronome_.restart(clock_.seconds());
        return json_response({{"saved", path.string()}});
    }
    if (order == "POST pause" || order == "POST resume") {
        is_paused_ = request.path == "pause";
        steps_owed_ = 0;
        metronome_.restart(clock_.seconds());
    } else if (order == "POST step") {
        is_paused_ = true;
        ++steps_owed_;
    } else if (order == "POST quit") {
        was_quit_ = true;
    } else {
        return {Status::not_found, "There is no such thing here.\n"};
    }
    return json_response(state());
}

/// A page that has seen this step is kept waiting for the next, unless none is coming.
void View::send_frames() {
    const std::int64_t step = simulation_.progress().step;
    for (auto letter = frame_letters_.begin(); letter != frame_letters_.end();) {
        if (!is_at_rest() && has_seen(letter->request, "seen", step)) {
            ++letter;
            continue;
        }
        const double now = clock_.seconds();
        const bool has_spare_time = is_paused_ || end_ || metronome_.seconds_left(now) > 0;
        if (!has_spare_time && !for_frames_.allows(now)) return;
        double start = now;
        reply_to(*letter, [&](const Request& request) {
            refresh_plots();
            start = clock_.seconds();
            return frame_for(request);
        });
        last_asked_at_ = clock_.seconds();
        // The first frame may compile a kernel, which would hold up the second for many seconds.
        if (std::exchange(has_framed_, true) && !has_spare_time)
            for_frames_.charge(start, *last_asked_at_);
        letter = frame_letters_.erase(letter);
    }
}

Response View::frame_for(const Request& request) {
    nlohmann::ordered_json header = state();
    header["plotted"] = plots_version_;
    if (!has_seen(request, "plotted", plots_version_)) header["plots"] = plots_;
    return {Status::ok,
            has_seen(request, "seen", simulation_.progress().step)
                ? encode_frame(header)
                : make_frame(simulation_, request, std::move(header)),
            "application/octet-stream"};
}

/// The cost grows with the series, so the plots of a long run are renewed less often.
void View::refresh_plots() {
    const std::int64_t step = simulation_.progress().step;
    const double start = clock_.seconds();
    const bool is_due = plotted_step_ < 0 || is_at_rest() ||
                        (for_plots_.allows(start) && start >= plotted_at_ + seconds_between_plots);
    if (step == plotted_step_ || !is_due) return;
    const std::optional<LinkLoads> loads = simulation_.link_loads();
    if (loads) add_link_row(link_series_, step, *loads);
    auto plots = loads ? plots_of(link_series_) : plots_of(simulation_.results()["series"]);
    if (plots != plots_) ++plots_version_;
    plots_ = std::move(plots);
    plotted_step_ = step;
    plotted_at_ = clock_.seconds();
    if (!is_at_rest()) for_plots_.charge(start, plotted_at_);
}

void View::keep_time() {
    metronome_.note_step(clock_.seconds());
    if (!metronome_.is_behind() || std::exchange(has_warned_, true)) return;
    options_.warn(fmt::format("this run cannot keep to the clock: it goes at {:.2g}% of real time",
                              100 * metronome_.pace()));
}

nlohmann::ordered_json View::state() const {
    const Progress now = simulation_.progress();
    nlohmann::ordered_json object{
        {"step", now.step},
        {"time", now.time},
        {"fraction", now.fraction},
        {"speed", {{"nanoseconds", speed_.nanoseconds}, {"per", speed_.per}}},
        {"paused", is_paused_},
        {"atRest", is_at_rest()}};
    if (metronome_.is_behind() && !is_paused_ && !end_) object["pace"] = metronome_.pace();
    if (end_) object["end"] = {{"status", end_->status}, {"error", end_->error}};
    return object;
}

}  // namespace whorl::live
