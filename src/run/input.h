#pragma once

#include <cstddef>

#include "core/input.h"
#include "whorl/run.h"

namespace whorl::runner {

/// Far above any real input, and low enough to refuse a data file or an endless pipe at once.
constexpr std::size_t largest_input_bytes = std::size_t{16} << 20;

/// The one place where an input's bytes become text. Throws InputError if they are not text.
Input read_input(const RunOptions& options);

[[noreturn]] void refuse_as_override(const std::string& argument);

}  // namespace whorl::runner
