#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "core/input.h"

namespace whorl::runner {

inline constexpr std::size_t most_sweep_runs = 100'000;

/// The values that one key takes.
struct SweepAxis {
    std::string key;
    std::vector<std::string> values;
};

using Settings = std::vector<Override>;

/// Of the overrides that are ranges or lists. Throws InputError.
std::vector<SweepAxis> axes_of(const std::vector<Override>& overrides);

/// Every combination, with the last axis changing fastest. Throws InputError if there are too many.
std::vector<Settings> combinations(const std::vector<SweepAxis>& axes);

/// Each setting takes the place of the overrides of its key, or else comes last.
Input with_settings(Input input, const Settings& settings);

/// `a=1 b=2`.
std::string as_overrides(const Settings& settings);

}  // namespace whorl::runner
