// MHD and a case that extends it, as the model of stencil/kernels/stage.h.
#ifndef WHORL_EQUATIONS_KERNELS_MODEL_WITH_MHD_H
#define WHORL_EQUATIONS_KERNELS_MODEL_WITH_MHD_H

#include "mhd/kernels/equations.h"

enum { MEASURE_COUNT = MHD_MEASURES + 1 };

typedef struct {
    MhdModel mhd;
    scalar constants[CONSTANT_COUNT];
} Model;

FUNCTION bool is_stored(const Model* model, int field) {
    return field >= MHD_FIELDS || mhd_stores(&model->mhd, field);
}

#include "equations/kernels/formulas.h"

FUNCTION bool needs(const Model* model, int field, int what) {
    return case_needs(field, what) || (field < MHD_FIELDS && mhd_needs(&model->mhd, field, what));
}

FUNCTION bool changes(const Model* model, int field) {
    return case_changes(field) || (field < SHOCK && is_stored(model, field));
}

FUNCTION void find_rates(const Model* model, const Site* site, const Point* p, real* rates) {
    real terms[FIELD_COUNT];
    find_case_rates(model, site, p, terms);
    find_mhd_rates(&model->mhd, p, rates);
    UNROLL for (int field = 0; field < FIELD_COUNT; ++field) {
        if (case_changes(field)) rates[field] += terms[field];
    }
}

FUNCTION void measure(const Model* model, const Site* site, const Point* p, real* found) {
    measure_mhd(&model->mhd, p, found);
    found[MHD_MEASURES] = -limit_of_dt(model, site, p);
}

FUNCTION void apply_kick(const Model* model, const Site* site, scalar size,
                         GLOBAL const scalar* table, real* next) {
    apply_forcing(&model->mhd, site, size, table, next);
}

#endif
