#pragma once

#include "grains/measure/compute.h"

namespace whorl::grains {

/// What a script measures during its runs, beyond thermo output and dumps.
struct Measurements {
    void keep(Archive& /*archive*/) {}
};

}  // namespace whorl::grains
