#include "grains/output/thermo.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

namespace whorl::grains {

std::string thermo_heading(std::span<const ThermoValue> row) {
    std::string line;
    for (const ThermoValue& column : row) line += column.title + ' ';
    return line + '\n';
}

std::string thermo_line(std::span<const ThermoValue> row, const Formats& formats) {
    static const NumberFormat whole("%8d");
    static const NumberFormat real("%12.8g");
    std::string line;
    for (std::size_t n = 0; n < row.size(); ++n) {
        formats.of(n, row[n].is_whole, row[n].is_whole ? whole : real).append(line, row[n].value);
        line += ' ';
    }
    return line + '\n';
}

void Series::add(std::span<const ThermoValue> row) {
    for (const ThermoValue& entry : row) {
        auto column = std::ranges::find(columns_, entry.name, &Values::name);
        if (column == columns_.end())
            column = columns_.insert(column, {entry.name, entry.is_whole, {}});
        column->values.resize(rows_, NAN);
        column->values.push_back(entry.value);
    }
    ++rows_;
    for (Values& column : columns_) column.values.resize(rows_, NAN);
}

nlohmann::ordered_json Series::to_json() const {
    auto object = nlohmann::ordered_json::object();
    for (const auto& [name, is_whole, values] : columns_) {
        auto& list = object[name];
        for (const double value : values) {
            if (is_whole && !std::isnan(value)) {
                list.push_back(static_cast<std::int64_t>(value));
            } else {
                list.push_back(value);
            }
        }
    }
    return object;
}

}  // namespace whorl::grains
