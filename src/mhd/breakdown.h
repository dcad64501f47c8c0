#pragma once

#include "core/error.h"
#include "mhd/conf.h"
#include "mhd/solver.h"
#include "stencil/inquest.h"

namespace whorl::mhd {

/// What is known of a run whose health is not sound.
struct Wreck {
    Moment now;
    double first_dt = 0;
    Statistics statistics;
    stencil::Inquest inquest;
};

/// Names the field, the step, the cell and the likely cause.
Error breakdown(const Conf& conf, const Wreck& wreck);

}  // namespace whorl::mhd
