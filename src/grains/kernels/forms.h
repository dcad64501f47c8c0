// Which points lie in a region's form, for the walls and for the script alike. Rounding decides
// about a lattice's sites on a surface, so each operation is the one that LAMMPS makes.
#ifndef WHORL_GRAINS_KERNELS_FORMS_H
#define WHORL_GRAINS_KERNELS_FORMS_H

#include "device/dialect/quads.h"
#include "grains/kernels/wall_types.h"

FUNCTION real unfused_product(Vector a, Vector b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

FUNCTION mask is_between(GLOBAL const RegionForm* form, Vector at, int axis) {
    return (component(at, axis) >= form->low[axis]) & (component(at, axis) <= form->high[axis]);
}

/// With its surface.
FUNCTION mask form_holds(GLOBAL const RegionForm* form, Vector at) {
    if (form->kind == FORM_BLOCK) {
        return is_between(form, at, 0) & is_between(form, at, 1) & is_between(form, at, 2);
    }
    const Vector offset = minus(at, same_triple(form->low));
    if (form->kind == FORM_HALF_SPACE) return unfused_product(offset, same_triple(form->high)) >= 0;
    if (form->kind == FORM_SPHERE) {
        return square_root(unfused_product(offset, offset)) <= form->radii[0];
    }
    const int axis = form->axis;
    const Vector radial = with_component(offset, axis, splat(0.0));
    real radius = splat(form->radii[0]);
    if (form->radii[1] != form->radii[0]) {
        radius += component(offset, axis) * (form->radii[1] - form->radii[0]) /
                  (form->high[axis] - form->low[axis]);
    }
    return is_between(form, at, axis) & (square_root(unfused_product(radial, radial)) <= radius);
}

#endif
