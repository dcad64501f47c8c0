#pragma once

#include <optional>
#include <string_view>

namespace whorl::cli {

/// The seconds of `90s`, `10m`, `1.5h`, `1h30m`, or of Slurm's `MM:SS`, `HH:MM:SS` and
/// `D-HH[:MM[:SS]]`. None for a bare number, whose unit would be a guess, and for no time at all.
std::optional<double> parse_duration(std::string_view text);

}  // namespace whorl::cli
