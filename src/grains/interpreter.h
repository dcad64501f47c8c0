#pragma once

#include <optional>
#include <string_view>

#include "core/stopwatch.h"
#include "grains/fault.h"
#include "grains/script/session.h"

namespace whorl::grains {

/// A script that has gone through so many lines without a step is taken to loop for ever.
inline constexpr std::int64_t most_idle_lines = 2000000;

/// Goes through a script, from one run to the next.
class Interpreter {
public:
    Interpreter(Session& session, const Input& input) : session_(session), stop_(input.stop) {}

    /// Executes commands until one orders a run. None at the end. Throws InputError with the line,
    /// and Error `stopped` if it is asked to stop after a second without a step.
    std::optional<RunOrder> next_run();

    [[nodiscard]] std::int64_t lines_taken() const { return lines_; }

private:
    void execute(const Line& line);
    void take(const Line& line);

    Session& session_;
    std::function<bool()> stop_;
    Stopwatch since_last_step_;
    std::int64_t lines_ = 0, lines_at_last_step_ = 0;
    bool words_are_guess_ = false;  ///< a substitution has put a guess into the present line
};

bool is_command(std::string_view word);

/// Gives a Fault of `work` its line.
template <class Work>
auto at_line(const Position& where, const Work& work) try {
    return work();
} catch (const Fault& cause) {
    throw InputError(located(where, cause.what()));
}

}  // namespace whorl::grains
