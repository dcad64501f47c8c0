#include "equations/series.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace whorl::equations {

Series::Series(const System& system, const Outlets& outlets, bool is_resumed)
    : print_(outlets.print),
      file_(outlets.open(outlets.folder / "series.csv",
                         is_resumed ? OutputFile::Mode::append : OutputFile::Mode::replace)),
      names_{"time", "dt"} {
    for (const Output& output : system.diagnostics) names_.push_back(output.name);
    columns_.resize(names_.size());
    print_(fmt::format("{:>10} {:>14}\n", "step", fmt::join(names_, " ")));
    if (!is_resumed) file_.write(fmt::format("step,{}\n", fmt::join(names_, ",")));
}

void Series::add(const stencil::Moment& now, const std::vector<double>& diagnostics) {
    std::vector<double> row{now.time, now.next_dt};
    row.insert(row.end(), diagnostics.begin(), diagnostics.end());
    steps_.push_back(now.step);
    for (std::size_t k = 0; k < row.size(); ++k) columns_[k].push_back(row[k]);
    file_.write(fmt::format("{},{}\n", now.step, fmt::join(row, ",")));
    file_.flush();
    print_(fmt::format("{:10} {:14e}\n", now.step, fmt::join(row, " ")));
}

void Series::forget() {
    steps_.clear();
    for (std::vector<double>& column : columns_) column.clear();
}

Json Series::json() const {
    Json object{{"step", steps_}};
    for (std::size_t k = 0; k < names_.size(); ++k) object[names_[k]] = columns_[k];
    return object;
}

}  // namespace whorl::equations
