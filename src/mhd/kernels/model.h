// MHD alone, as the model of stencil/kernels/stage.h.
#ifndef WHORL_MHD_KERNELS_MODEL_H
#define WHORL_MHD_KERNELS_MODEL_H

#include "mhd/kernels/equations.h"

enum { MEASURE_COUNT = MHD_MEASURES, ASSIGNS = 0 };
typedef MhdModel Model;

FUNCTION bool is_stored(const Model* model, int field) { return mhd_stores(model, field); }
FUNCTION bool needs(const Model* model, int field, int what) {
    return mhd_needs(model, field, what);
}
FUNCTION bool changes(const Model* model, int field) {
    return field < SHOCK && mhd_stores(model, field);
}

FUNCTION void find_rates(const Model* model, const Site* site, const Point* p, real* rates) {
    (void)site;
    find_mhd_rates(model, p, rates);
}

FUNCTION void measure(const Model* model, const Site* site, const Point* p, real* found) {
    (void)site;
    measure_mhd(model, p, found);
}

FUNCTION void apply_kick(const Model* model, const Site* site, scalar size,
                         GLOBAL const scalar* table, real* next) {
    apply_forcing(model, site, size, table, next);
}

#include "stencil/kernels/slots.h"

#endif
