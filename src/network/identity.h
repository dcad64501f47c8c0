#pragma once

#include "core/json.h"
#include "network/study.h"

namespace whorl::network {

/// What an input must share with this one to go on from its checkpoint.
Json identity_of(const Study& study);

}  // namespace whorl::network
