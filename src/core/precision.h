#pragma once

#include <string_view>

#include "whorl/run.h"

namespace whorl {

/// As `--precision` spells it.
constexpr std::string_view precision_name(Precision precision) {
    return precision == Precision::float64 ? "double" : "single";
}

}  // namespace whorl
