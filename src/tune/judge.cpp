#include "tune/judge.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/error.h"

namespace whorl::tune {
namespace {

/// A sample repeats a short trial until the clock's grain and a launch's delay no longer show.
constexpr double shortest_sample = 2e-3;
constexpr double clock_grain = 1e-6;
/// A candidate within this factor of the fastest may yet prove faster, and gets more samples.
constexpr double contention = 1.2;
constexpr std::size_t contender_samples = 3;
constexpr std::size_t leaders = 4;
constexpr std::size_t leader_samples = 13;

/// After a stray access CUDA refuses all further work, for which the next candidates are not to
/// blame.
void require_device_after(const Attempt& failed, Machine& machine) {
    try {
        machine.time([] {});
    } catch (const Error& error) {
        throw Error(error.status(), fmt::format("the device broke down on {}: {}",
                                                to_text(failed.configuration), failed.error));
    }
}

}  // namespace

void Attempt::reject(Verdict reason, std::string_view message) {
    // A compiler's first line only announces its complaints.
    error = message.substr(0, message.find('\n', message.find('\n') + 1));
    std::ranges::replace(error, '\n', ' ');
    verdict = reason;
}

Judge::Judge(Bench& bench, Machine& machine, Configuration standard)
    : bench_(bench), machine_(machine), standard_(std::move(standard)) {}

Attempt Judge::try_out(Attempt attempt, std::function<void()> launch) {
    const bool is_standard = attempt.configuration == standard_;
    entries_.push_back({std::move(attempt), std::move(launch), is_standard});
    Entry& entry = entries_.back();
    if (entry.attempt.verdict == Verdict::ok) guarded(entry, &Judge::check_and_time);
    reject_faults();
    const double limit = contention * fastest();
    for (Entry& each : entries_) {
        if (!each.is_standard && each.attempt.speed() * limit < 1) each.launch = nullptr;
    }
    return entry.attempt;
}

double Judge::seconds_for_leaders() const {
    return repeats_ == 0 ? 0 : contention * (leaders + 1) * leader_samples * repeats_ * fastest();
}

void Judge::time_leaders(const std::function<double()>& seconds_left) {
    for (auto due = leaders_due(); !due.empty(); due = leaders_due()) {
        for (Entry* entry : due) {
            if (seconds_left() < contention * repeats_ * entry->attempt.seconds) return;
            // Data that has been through many trials may be quicker or slower to work on.
            if (entry == due.front()) bench_.reset();
            guarded(*entry, &Judge::sample);
        }
    }
}

std::vector<Attempt> Judge::ranking() const {
    std::vector<Attempt> attempts(entries_.size());
    std::ranges::transform(entries_, attempts.begin(), &Entry::attempt);
    std::ranges::stable_sort(attempts, std::greater{}, &Attempt::speed);
    return attempts;
}

void Judge::guarded(Entry& entry, void (Judge::*action)(Entry&)) {
    try {
        (this->*action)(entry);
    } catch (const Error& error) {
        if (entry.is_standard) throw;
        entry.attempt.reject(Verdict::failed, error.what());
        entry.launch = nullptr;
        require_device_after(entry.attempt, machine_);
    }
}

void Judge::check_and_time(Entry& entry) {
    bench_.reset();
    const double cold = machine_.time(entry.launch);
    entry.digest = bench_.digest();
    if (repeats_ == 0) {
        const double trial = std::max(std::min(cold, machine_.time(entry.launch)), clock_grain);
        repeats_ = static_cast<int>(std::ceil(shortest_sample / trial));
    }
    // One sample may have been held up, so a candidate is slow only if its first trial agrees.
    do {
        sample(entry);
    } while (entry.samples.size() < contender_samples &&
             std::min(cold, entry.attempt.seconds) <= contention * fastest());
}

void Judge::sample(Entry& entry) {
    const double seconds = machine_.time([&] {
        for (int k = 0; k < repeats_; ++k) entry.launch();
    });
    entry.samples.push_back(std::max(seconds, clock_grain) / repeats_);
    // The lower quartile, since whatever else the machine does can only add time.
    std::ranges::sort(entry.samples);
    entry.attempt.seconds = entry.samples[(entry.samples.size() - 1) / 4];
}

void Judge::reject_faults() {
    const auto standard = std::ranges::find_if(entries_, &Entry::is_standard);
    if (standard == entries_.end()) return;
    for (Entry& each : entries_) {
        if (each.attempt.verdict != Verdict::ok || each.digest == standard->digest) continue;
        each.attempt.reject(Verdict::fault, "its bits differ from the default's");
    }
}

double Judge::fastest() const {
    double speed = 0;
    for (const Entry& each : entries_) speed = std::max(speed, each.attempt.speed());
    return 1 / speed;
}

std::vector<Judge::Entry*> Judge::leaders_due() {
    std::vector<Entry*> due;
    for (Entry& each : entries_) {
        if (each.launch) due.push_back(&each);
    }
    std::ranges::stable_sort(due, {}, [](const Entry* entry) {
        return entry->is_standard ? 0 : entry->attempt.seconds;
    });
    due.resize(std::min(due.size(), leaders + 1));
    std::erase_if(due, [](const Entry* entry) { return entry->samples.size() >= leader_samples; });
    return due;
}

}  // namespace whorl::tune
