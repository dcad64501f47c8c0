#pragma once

#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "core/json.h"
#include "run/sweep.h"
#include "run/sweep_axes.h"

namespace whorl::runner {

/// What one run has found.
struct SweepRow {
    Settings settings;
    std::string status;  ///< `stopped` if it never started
    std::string error;
    Json columns = Json::object();  ///< numbers, by names such as `packet_latency.max`

    /// NaN if there is none.
    [[nodiscard]] double number(const std::string& column) const;
};

/// Runs one input with many settings, several at once on the CPU or one at a time on a GPU.
class SweepRuns {
public:
    /// `options` outlives it.
    explicit SweepRuns(const SweepOptions& options);

    [[nodiscard]] const Input& input() const { return input_; }
    [[nodiscard]] std::string_view kind() const { return kind_; }
    [[nodiscard]] const std::string& device() const { return device_; }

    /// Throws what the run would, if it could not start.
    void check(const Settings& settings);
    /// The row of a run of no steps. It tells the columns, and keeps no file.
    SweepRow probe(const Settings& settings);
    /// The runs' own files go to numbered folders, unless they are only `trials`.
    std::vector<SweepRow> run(const std::vector<Settings>& all, bool are_trials);
    /// Each different line once.
    void warn(std::string_view line);

private:
    SweepRow run_one(const Settings& settings, RunOptions options, const std::string& folder,
                     bool keeps_files);

    const SweepOptions& options_;
    Input input_;
    std::string_view kind_;
    bool is_on_cpu_;
    int workers_;
    std::mutex mutex_;
    std::set<std::string, std::less<>> warnings_;
    std::string device_;
    std::size_t ended_ = 0;
};

}  // namespace whorl::runner
