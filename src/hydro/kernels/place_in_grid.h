// A place in whole planes in device memory. stages.h says what a place is.
#ifndef WHORL_HYDRO_KERNELS_PLACE_IN_GRID_H
#define WHORL_HYDRO_KERNELS_PLACE_IN_GRID_H

#include "hydro/kernels/fields.h"
#include "hydro/kernels/stored.h"

typedef struct {
    GLOBAL double* state;
    GLOBAL double* work;
    wide pitch;
    int work_planes;
} Place;

FUNCTION Place in_grid(Grid grid, GLOBAL double* state, GLOBAL double* work, int work_planes) {
    const Place origin = {state + stored_at(grid, STATE_PLANES, 0, 0),
                          work + stored_at(grid, work_planes, 0, 0), grid.pitch, work_planes};
    return origin;
}

/// For kernels that touch no work plane.
FUNCTION Place in_state(Grid grid, GLOBAL const double* state) {
    return in_grid(grid, (GLOBAL double*)state, (GLOBAL double*)state, STATE_PLANES);
}

FUNCTION Place shifted(Place here, int di, int dj) {
    here.state += dj * here.pitch * STATE_PLANES + di;
    here.work += dj * here.pitch * here.work_planes + di;
    return here;
}

FUNCTION GLOBAL double* address_of(Place here, int field) {
    const int plane = plane_of(field);
    return plane < STATE_PLANES ? here.state + plane * here.pitch
                                : here.work + (plane - STATE_PLANES) * here.pitch;
}

#include "hydro/kernels/planes.h"

#endif
