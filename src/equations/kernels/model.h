// A case alone, as the model of stencil/kernels/stage.h.
#ifndef WHORL_EQUATIONS_KERNELS_MODEL_H
#define WHORL_EQUATIONS_KERNELS_MODEL_H

#include "stencil/kernels/point.h"

enum { MEASURE_COUNT = 1 };

typedef struct {
    scalar constants[CONSTANT_COUNT];
} Model;

FUNCTION bool is_stored(const Model* model, int field) {
    (void)model;
    return ((wide)ABSENT_FIELDS >> field & 1) == 0;
}

#include "equations/kernels/formulas.h"

FUNCTION bool needs(const Model* model, int field, int what) {
    (void)model;
    return case_needs(field, what);
}

FUNCTION bool changes(const Model* model, int field) {
    (void)model;
    return case_changes(field);
}

FUNCTION void find_rates(const Model* model, const Site* site, const Point* p, real* rates) {
    find_case_rates(model, site, p, rates);
}

FUNCTION void measure(const Model* model, const Site* site, const Point* p, real* found) {
    found[0] = -limit_of_dt(model, site, p);
}

FUNCTION void apply_kick(const Model* model, const Site* site, scalar size,
                         GLOBAL const scalar* table, real* next) {}

#endif
