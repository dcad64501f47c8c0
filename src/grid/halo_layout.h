// How a halo is packed. For host and kernels alike.
#ifndef WHORL_GRID_HALO_LAYOUT_H
#define WHORL_GRID_HALO_LAYOUT_H

// Places and steps are counted in numbers, as doubles for the reason that picks.h gives.

/// Of an array whose slots are interleaved row by row.
typedef struct {
    double corner;  ///< the block's first point, in slot 0
    double slot, row, plane;
} Strides;

/// A box of points that one group packs.
typedef struct {
    double first;   ///< in slot 0
    double before;  ///< the points of all earlier bundles
    int width, height, depth;
    int streams;  ///< whether a CPU writes it past the caches; its rows then fill a line or more
} Bundle;

#endif
