#pragma once

#include <new>

#include "whorl/error.h"

namespace whorl::runner {

/// What the public functions make of std::bad_alloc.
inline Error out_of_memory() { return {"no_memory", "the host has run out of memory"}; }

}  // namespace whorl::runner
