#include "cli/signals.h"

#include <atomic>
#include <csignal>
#include <cstdint>
#include <ctime>

namespace whorl::cli {
namespace {

/// timeout(1) signals its child and then the whole group. So quick a repeat is the same request.
constexpr std::int64_t echo_milliseconds = 100;

std::atomic<int> noted_signal = 0;
std::atomic<std::int64_t> noted_at = 0;

/// Unlike std::chrono, clock_gettime is certain to be safe in a signal handler.
std::int64_t milliseconds() {
    timespec now{};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1'000'000;
}

void note_or_die(int signal) {
    const std::int64_t now = milliseconds();
    if (std::int64_t first = 0; noted_at.compare_exchange_strong(first, now)) {
        noted_signal = signal;
    } else if (now - first > echo_milliseconds) {
        std::signal(signal, SIG_DFL);
        std::raise(signal);
    }
}

}  // namespace

void catch_signals() {
    struct sigaction action {};
    action.sa_handler = note_or_die;
    action.sa_flags = SA_RESTART;
    sigaction(SIGINT, &action, nullptr);
    sigaction(SIGTERM, &action, nullptr);
    // A scheduler and a launcher may both pass this one on, so it never kills.
    action.sa_handler = [](int signal) { noted_signal = signal; };
    sigaction(SIGUSR1, &action, nullptr);
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
}

int stop_signal() { return noted_signal; }

}  // namespace whorl::cli
