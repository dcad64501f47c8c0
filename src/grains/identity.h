#pragma once

#include "core/json.h"
#include "grains/script.h"

namespace whorl::grains {

/// A script's commands without their comments, its overrides, and the files that it only reads.
Json identity_of(const Script& script);

}  // namespace whorl::grains
