#ifndef WHORL_HYDRO_KERNELS_STORED_H
#define WHORL_HYDRO_KERNELS_STORED_H

#include "grid/tiles.h"
#include "hydro/kernels/types.h"

/// Of a point in the first of so many planes.
FUNCTION wide stored_at(Grid grid, int planes, int i, int j) {
    return point_offset(grid.pitch, planes, 0, i - grid.stored.x0, j - grid.stored.y0);
}

#endif
