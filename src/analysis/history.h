#pragma once

#include <filesystem>

#include "analysis/gauge.h"
#include "core/archive.h"
#include "io/image.h"

namespace whorl::analysis {

/// A gauge's readings over time: a table with all of them, and a plot.
class History {
public:
    /// Without `continues` its table begins anew.
    History(const Measure& measure, const Outlets& outlets, bool continues);

    void add(const Progress& now, Reading reading);
    void close() { table_.close(); }
    void draw(const std::filesystem::path& folder) const;

    void keep(Archive& archive) {
        archive("kept", kept_)("count", count_)("stride", stride_)("last_step", last_step_);
    }
    [[nodiscard]] std::optional<std::int64_t> last_step() const { return last_step_; }

private:
    struct Timed {
        void keep(Archive& archive) {
            archive("time", time)("bins", reading.bins)("values", reading.values);
        }

        double time = 0;
        Reading reading;
    };

    [[nodiscard]] std::vector<std::string> axis_names() const;
    [[nodiscard]] std::string value_name() const;
    [[nodiscard]] io::Image curves() const;
    [[nodiscard]] io::Image diagram() const;

    const Measure& measure_;
    OutputFile table_;
    /// For the plot: every `stride_`th, and the last.
    std::vector<Timed> kept_;
    std::int64_t count_ = 0, stride_ = 1;
    std::optional<std::int64_t> last_step_;
};

}  // namespace whorl::analysis
