#pragma once

#include "core/traits.h"
#include "mhd/conf.h"

namespace whorl::mhd {

/// In terms of the evolved fields.
Vocabulary vocabulary_of(const Conf& conf);
Traits traits_of(const Conf& conf);

}  // namespace whorl::mhd
