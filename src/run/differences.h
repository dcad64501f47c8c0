#pragma once

#include <string>

#include "core/json.h"

namespace whorl::runner {

/// Between the identities of a checkpoint and of a run: `x_cells was 10 and is 20`. Empty if there
/// are none.
std::string differences_between(const Json& stored, const Json& present);

}  // namespace whorl::runner
