// A case's own formulas at a point. A Model with `constants`, and `is_stored`, come first. The
// first three constants are the cell at the corner of the rank's block.
#ifndef WHORL_EQUATIONS_KERNELS_FORMULAS_H
#define WHORL_EQUATIONS_KERNELS_FORMULAS_H

#include "expr/kernels/operations.h"
#include "stencil/kernels/slots.h"

FUNCTION bool case_needs(int field, int what) {
    const int bits[FIELD_COUNT] = FIELD_BITS;
    return (bits[field] >> what & 1) != 0;
}

FUNCTION bool case_changes(int field) { return case_needs(field, ENTRY_COUNT); }

FUNCTION real cell_at(const Model* model, const Site* site, int axis) {
    if (axis == 0) return lane_numbers() + (model->constants[0] + SCALAR(site->i));
    return splat(model->constants[axis] + SCALAR(axis == 1 ? site->j : site->k));
}

#define CONSTANT(n) splat(model->constants[n])
#define TIME splat(site->time)
#define CELL(axis) cell_at(model, site, axis)
#define ENTRY(field, entry) p->of[field][entry]
#define TAP(field, di, dj, dk) neighbour(site, slot_of(model, field), di, dj, dk)
#define RESULT(n, value) results[n] = (value)

FUNCTION void find_case_rates(const Model* model, const Site* site, const Point* p,
                              real* results){RATES}

FUNCTION real limit_of_dt(const Model* model, const Site* site, const Point* p) {
    real results[1] = {infinite()};
    (void)p;
    LIMIT
    return results[0];
}

#endif
