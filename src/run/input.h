#pragma once

#include "core/input.h"
#include "whorl/run.h"

namespace whorl::runner {

/// Throws InputError if a file is not text, or an override is none.
Input read_input(const RunOptions& options);

[[noreturn]] void refuse_as_override(const std::string& argument);

}  // namespace whorl::runner
