// Which fields a problem has, and which of their derivatives the equations read.
#ifndef WHORL_MHD_KERNELS_FIELDS_H
#define WHORL_MHD_KERNELS_FIELDS_H

#include "mhd/kernels/types.h"

#define REACH MHD_REACH
// An extension has more.
#ifndef FIELD_COUNT
#define FIELD_COUNT MHD_FIELDS
#endif

#include "stencil/kernels/point.h"

/// A GPU compiles the switches in. A CPU whose kernels are built already branches on them.
FUNCTION bool has(const MhdModel* model, int feature) {
#ifdef SWITCHES
    return (SWITCHES & feature) != 0;
#else
    return (model->switches & feature) != 0;
#endif
}

FUNCTION bool mhd_stores(const MhdModel* model, int field) {
    if (field == SHOCK) return has(model, WITH_SHOCK);
    if (field == ENTROPY) return has(model, WITH_ENTROPY);
    return field < POTENTIAL || has(model, WITH_MAGNETIC);
}

FUNCTION bool mhd_needs(const MhdModel* model, int field, int what) {
    if (!mhd_stores(model, field)) return false;
    const bool in_vector = field >= VELOCITY && field < ENTROPY;
    const int component = field - (field < POTENTIAL ? VELOCITY : POTENTIAL);
    if (what >= MIXED) return in_vector && what != MIXED + component;
    if (what >= UPWIND) return field < POTENTIAL && has(model, WITH_UPWIND);
    if (what >= SECOND) return in_vector || (field != SHOCK && has(model, WITH_ENTROPY));
    return !in_vector || field < POTENTIAL || what != FIRST + component;
}

#endif
