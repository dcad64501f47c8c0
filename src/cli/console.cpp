#include "cli/console.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstdio>
#include <system_error>
#include <utility>

#include "core/file.h"

namespace whorl::cli {
namespace {

constexpr std::string_view erase_line = "\r\033[K";

/// The next file to be opened would take the place of a closed stream, and receive its text.
void plug_closed_streams() {
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        if (fcntl(stream, F_GETFD) == -1) open("/dev/null", O_RDONLY);
    }
}

void check_stdout() {
    if (std::ferror(stdout) == 0) return;
    throw Error("write_failed",
                "standard output: cannot write: " + std::generic_category().message(errno));
}

void write(std::FILE* stream, std::string_view text) {
    std::fwrite(text.data(), 1, text.size(), stream);
}

std::size_t terminal_columns() {
    winsize size{};
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

std::string time_left(double seconds) {
    constexpr double year = 365 * 24 * 3600.0;
    if (!(seconds >= 0 && seconds < year)) return "-:--";
    const auto whole = static_cast<int>(std::ceil(seconds));
    if (whole < 3600) return fmt::format("{}:{:02}", whole / 60, whole % 60);
    return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

std::string bar(const RunProgress& progress, double seconds_left) {
    constexpr int width = 20;
    const double done = std::clamp(progress.fraction, 0.0, 1.0);
    return fmt::format("[{:<{}}] {:3}%  {} left  step {}  {}",
                       std::string(static_cast<int>(done * width), '='), width,
                       static_cast<int>(done * 100), time_left(seconds_left), progress.step,
                       describe(progress.speed));
}

}  // namespace

std::string describe(const Speed& speed) {
    if (speed.nanoseconds < 100)
        return fmt::format("{:.3g} ns per {}", speed.nanoseconds, speed.per);
    return fmt::format("{:.0f} ns per {}", speed.nanoseconds, speed.per);
}

Console::Console(bool is_mute)
    : is_mute_(is_mute),
      stdout_is_terminal_(isatty(STDOUT_FILENO) == 1),
      stderr_is_terminal_(!is_mute && isatty(STDERR_FILENO) == 1) {
    plug_closed_streams();
}

void Console::redirect(const std::filesystem::path& file) {
    if (is_mute_) return;
    const int descriptor = open(file.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (descriptor < 0 || dup2(descriptor, STDOUT_FILENO) < 0)
        fail_to_write(file, {errno, std::generic_category()});
    close(descriptor);
    stdout_is_terminal_ = false;
}

void Console::print(std::string_view text) {
    if (is_mute_) return;
    if (stdout_is_terminal_) erase_bar();
    write(stdout, text);
    check_stdout();
}

void Console::flush() {
    erase_bar();
    std::fflush(stdout);
    check_stdout();
}

void Console::tell(std::string_view line) {
    if (is_mute_) return;
    erase_bar();
    write(stderr, fmt::format("{}\n", line));
}

void Console::warn(std::string_view line) { tell(fmt::format("warning: {}", line)); }

void Console::show_progress(const RunProgress& progress) {
    if (!stderr_is_terminal_) return;
    const double now = clock_.seconds();
    if (first_fraction_ < 0) {  // Setting up says nothing of the pace.
        first_fraction_ = progress.fraction;
        first_seen_at_ = now;
    }
    const double pace = (progress.fraction - first_fraction_) / (now - first_seen_at_);
    draw_bar(bar(progress, (1 - progress.fraction) / pace));
}

void Console::show_activity(std::string_view what) {
    const auto seconds = static_cast<int>(clock_.seconds());
    if (!stderr_is_terminal_ || std::exchange(seconds_shown_, seconds) == seconds) return;
    draw_bar(fmt::format("{}: {} s", what, seconds));
}

void Console::draw_bar(const std::string& text) {
    erase_bar();
    // A line that wraps could not be erased.
    write(stderr, text.substr(0, terminal_columns() - 1));
    bar_is_shown_ = true;
}

void Console::erase_bar() {
    if (bar_is_shown_) write(stderr, erase_line);
    bar_is_shown_ = false;
}

}  // namespace whorl::cli
