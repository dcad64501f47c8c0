#pragma once

#include <filesystem>
#include <optional>

#include "core/input.h"
#include "live/view.h"
#include "run/gathering.h"
#include "whorl/run.h"

namespace whorl::runner {

/// A run's live page, which the first rank serves. All ranks make the same calls, except for the
/// const ones. Without `--view` they do nothing.
class Watch {
public:
    Watch(Simulation& simulation, const Input& input, const RunOptions& options, Ranks& ranks);

    void announce() const;
    /// Before each batch. False on the first rank if a page has stopped the run.
    [[nodiscard]] bool await_turn(const Speed& speed);
    [[nodiscard]] double longest_batch_seconds() const;
    [[nodiscard]] bool was_quit() const { return view_ && view_->was_quit(); }
    void show_end(const RunResult& result);

private:
    const RunOptions& options_;
    Ranks& ranks_;
    std::filesystem::path last_snapshot_;
    std::optional<Error> failure_;
    Gathered whole_;
    std::optional<live::View> view_;
};

}  // namespace whorl::runner
