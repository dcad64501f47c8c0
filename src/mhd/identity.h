#pragma once

#include "core/json.h"
#include "mhd/conf.h"

namespace whorl::mhd {

/// All of a conf that changes the state or the reports, but for its end.
Json identity_of(const Conf& conf);

}  // namespace whorl::mhd
