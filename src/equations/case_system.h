// The fields and formulas of a case.
#pragma once

#include "equations/document.h"
#include "equations/system.h"
#include "mhd/conf.h"

namespace whorl::equations {

/// A scalar, vector or tensor that is stored.
struct Quantity {
    std::string name;
    int rank = 0;
    std::map<int, int> fields{};  ///< the index of each component that it has
};

/// `conf` is what the case extends, or null.
void read_system(const Item& document, const mhd::Conf* conf, System& system);

}  // namespace whorl::equations
