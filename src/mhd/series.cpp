#include "mhd/series.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <iterator>

#include "mhd/extension.h"
#include "mhd/names.h"

namespace whorl::mhd {
namespace {

struct Quantity {
    std::string name;
    Range range;
};

bool reports_b(const Conf& conf) { return conf.variables.back() == Variable::bz; }

/// The quantities that stdout shows too.
std::vector<Quantity> totals(const Conf& conf, const Statistics& statistics) {
    if (!reports_b(conf)) return {{"uu_total", statistics.speed}};
    return {{"uu_total", statistics.speed}, {"bb_total", statistics.field_strength}};
}

std::vector<Quantity> quantities(const Conf& conf, const Statistics& statistics) {
    std::vector<Quantity> all = totals(conf, statistics);
    if (reports_b(conf)) all.push_back({"vA_total", statistics.alfven_speed});
    for (const Variable variable : conf.variables) {
        all.push_back({buffer_name(variable), statistics.variables[index_of(variable)]});
    }
    return all;
}

}  // namespace

std::vector<std::string> column_names(const Conf& conf) {
    std::vector<std::string> names{"t_step", "dt"};
    for (const auto& [name, range] : quantities(conf, {}))
        names.insert(names.end(), {name + "_min", name + "_rms", name + "_max"});
    if (conf.problem.extension)
        std::ranges::copy(conf.problem.extension->columns, std::back_inserter(names));
    return names;
}

Series::Series(const Conf& conf, const Outlets& outlets)
    : conf_(conf),
      print_(outlets.print),
      file_(outlets.open(outlets.folder / "timeseries.ts", OutputFile::Mode::append)),
      names_(column_names(conf)),
      columns_(names_.size()) {
    std::string heading = fmt::format("{:>10}{:>14}{:>14}", "step", names_[0], names_[1]);
    for (const auto& [name, range] : totals(conf, {})) {
        heading += fmt::format("{:>14}{:>14}", name + "_rms", name + "_max");
    }
    print_(heading + '\n');
}

void Series::write_heading() {
    if (conf_.continues && !file_.is_empty()) return;
    file_.write(fmt::format("step  {}  \n", fmt::join(names_, "  ")));
}

void Series::add(const Epoch& now, double dt, const Statistics& statistics) {
    std::vector<double> row{now.time, dt};
    for (const auto& [name, range] : quantities(conf_, statistics)) {
        row.insert(row.end(), {range.min, range.rms, range.max});
    }
    if (conf_.problem.extension)
        std::ranges::copy(conf_.problem.extension->measure(), std::back_inserter(row));
    const bool is_repeat = !steps_.empty() && steps_.back() == now.step;
    steps_.push_back(now.step);
    for (std::size_t k = 0; k < row.size(); ++k) columns_[k].push_back(row[k]);
    file_.write(fmt::format("{} {:e} \n", now.step, fmt::join(row, " ")));
    file_.flush();
    if (is_repeat) return;

    std::string line = fmt::format("{:10}{:14e}{:14e}", now.step, now.time, dt);
    for (const auto& [name, range] : totals(conf_, statistics)) {
        line += fmt::format("{:14e}{:14e}", range.rms, range.max);
    }
    print_(line + '\n');
}

void Series::forget() {
    steps_.clear();
    for (std::vector<double>& column : columns_) column.clear();
}

nlohmann::ordered_json Series::json() const {
    nlohmann::ordered_json object{{"step", steps_}};
    for (std::size_t k = 0; k < names_.size(); ++k) object[names_[k]] = columns_[k];
    return object;
}

}  // namespace whorl::mhd
