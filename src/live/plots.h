#pragma once

#include <nlohmann/json.hpp>

namespace whorl::live {

/// A plot for each column of a solver's `series` but those that only count: its `name`, the name
/// of its abscissa `over`, and the points `x` and `y`. A long column keeps its two ends, and the
/// least and greatest value of each of a few hundred stretches.
nlohmann::ordered_json plots_of(const nlohmann::ordered_json& series);

}  // namespace whorl::live
