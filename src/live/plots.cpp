#include "live/plots.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>

namespace whorl::live {
namespace {

constexpr std::size_t most_stretches = 150;

std::vector<double> numbers_of(const nlohmann::ordered_json& column) {
    std::vector<double> numbers;
    numbers.reserve(column.size());
    for (const auto& entry : column)
        numbers.push_back(entry.is_number() ? entry.get<double>() : NAN);
    return numbers;
}

std::vector<std::size_t> telling_rows(const std::vector<double>& values) {
    const std::size_t stretch = values.size() / most_stretches + 1;
    std::vector<std::size_t> rows{0, values.size() - 1};
    for (std::size_t first = 0; first < values.size(); first += stretch) {
        std::size_t least = first;
        std::size_t greatest = first;
        for (std::size_t row = first; row < std::min(first + stretch, values.size()); ++row) {
            if (values[row] < values[least] || std::isnan(values[least])) least = row;
            if (values[row] > values[greatest] || std::isnan(values[greatest])) greatest = row;
        }
        rows.insert(rows.end(), {least, greatest});
    }
    std::ranges::sort(rows);
    rows.erase(std::unique(rows.begin(), rows.end()), rows.end());
    return rows;
}

}  // namespace

nlohmann::ordered_json plots_of(const nlohmann::ordered_json& series) {
    auto plots = nlohmann::ordered_json::array();
    // A script may leave the step out of its rows, or set it back.
    std::vector<double> steps;
    if (series.contains("step")) steps = numbers_of(series["step"]);
    const bool has_steps = !steps.empty() && std::ranges::is_sorted(steps) &&
                           std::ranges::none_of(steps, [](double n) { return std::isnan(n); });
    for (const auto& [name, column] : series.items()) {
        if (name == "step" || name == "time" || name == "t_step" || column.empty()) continue;
        const std::vector<double> values = numbers_of(column);
        const bool is_over_steps = has_steps && steps.size() == values.size();
        std::vector<double> x;
        std::vector<double> y;
        for (const std::size_t row : telling_rows(values)) {
            x.push_back(is_over_steps ? steps[row] : static_cast<double>(row));
            y.push_back(values[row]);
        }
        plots.push_back(
            {{"name", name}, {"over", is_over_steps ? "step" : "row"}, {"x", x}, {"y", y}});
    }
    return plots;
}

}  // namespace whorl::live
