#pragma once

#include <string>
#include <vector>

#include "core/archive.h"
#include "core/simulation.h"
#include "equations/system.h"

namespace whorl::equations {

/// The diagnostics over time: written to `series.csv`, printed, and kept for the JSON result.
class Series {
public:
    Series(const System& system, const Outlets& outlets, bool is_resumed);

    void keep(Archive& archive) { archive("steps", steps_)("columns", columns_); }

    void add(const stencil::Moment& now, const std::vector<double>& diagnostics);
    [[nodiscard]] bool has_row_for(std::int64_t step) const {
        return !steps_.empty() && steps_.back() == step;
    }
    /// The file keeps its rows.
    void forget();
    void close() { file_.close(); }

    [[nodiscard]] Json json() const;

private:
    std::function<void(std::string_view)> print_;
    OutputFile file_;
    std::vector<std::string> names_;  ///< of the columns after the step
    std::vector<std::vector<double>> columns_;
    std::vector<std::int64_t> steps_;
};

}  // namespace whorl::equations
