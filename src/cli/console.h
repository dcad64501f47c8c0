#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "core/stopwatch.h"
#include "whorl/run.h"

namespace whorl::cli {

/// `0.0512 ns per cell-step`.
std::string describe(const Speed& speed);

/// Stdout and stderr, which may share a terminal with the progress bar.
class Console {
public:
    /// A mute one is for the ranks that are not the first.
    explicit Console(bool is_mute);

    /// From now on stdout is this file. Throws Error `write_failed`.
    void redirect(const std::filesystem::path& file);

    /// To stdout, buffered. Like `flush`, throws Error `write_failed`.
    void print(std::string_view text);
    /// Also takes the bar away, lest a pipe's reader write over it.
    void flush();

    /// A line to stderr. A failure has nowhere to be reported.
    void tell(std::string_view line);
    void warn(std::string_view line);

    /// Draws the bar if stderr is a terminal. Any other text for the terminal takes it away.
    void show_progress(const RunProgress& progress);
    /// Likewise the time so far, for work of unknown length.
    void show_activity(std::string_view what);

private:
    void draw_bar(const std::string& text);
    void erase_bar();

    bool is_mute_;
    bool stdout_is_terminal_;
    bool stderr_is_terminal_;
    bool bar_is_shown_ = false;
    Stopwatch clock_;
    int seconds_shown_ = 0;
    double first_seen_at_ = 0;
    double first_fraction_ = -1;
};

}  // namespace whorl::cli
