#pragma once

#include <nlohmann/json_fwd.hpp>

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "core/file.h"
#include "core/simulation.h"
#include "mhd/conf.h"
#include "mhd/solver.h"

namespace whorl::mhd {

/// Those after the step.
std::vector<std::string> column_names(const Conf& conf);

/// The time series: appended to `timeseries.ts`, printed in short, and kept for the JSON result.
class Series {
public:
    /// `conf` outlives the series.
    Series(const Conf& conf, const Outlets& outlets);

    /// Of the file, unless the run is resumed.
    void write_heading();
    void keep(Archive& archive) { archive("steps", steps_)("columns", columns_); }

    /// `dt` is that of the next step.
    void add(const Epoch& now, double dt, const Statistics& statistics);
    /// The file keeps its rows.
    void forget();
    void flush() { file_.flush(); }
    void close() { file_.close(); }

    [[nodiscard]] nlohmann::ordered_json json() const;

private:
    const Conf& conf_;
    std::function<void(std::string_view)> print_;
    OutputFile file_;

    std::vector<std::string> names_;  ///< of the columns after the step
    std::vector<std::vector<double>> columns_;
    std::vector<std::int64_t> steps_;
};

}  // namespace whorl::mhd
