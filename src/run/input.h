#pragma once

#include "core/input.h"
#include "whorl/run.h"

namespace whorl::runner {

/// The one kind that has no file, but only overrides.
inline constexpr std::string_view balls_kind = "balls";
inline bool is_balls(const RunOptions& options) {
    return options.kind == balls_kind && options.input.empty();
}

/// Throws InputError if a file is not text, or an override is none.
/// The first rank reads for all, since a launcher gives only it the standard input.
Input read_input(const RunOptions& options, Ranks& ranks = Ranks::alone());

[[noreturn]] void refuse_as_override(const std::string& argument);

}  // namespace whorl::runner
