// How points and their cells are described. For host and kernels alike.
#ifndef WHORL_NEIGHBORS_LAYOUT_H
#define WHORL_NEIGHBORS_LAYOUT_H

// NOLINTBEGIN(modernize-avoid-c-arrays): OpenCL C has no other

/// In 2D the last coordinate is 0.
typedef struct {
    double at[3];
} Coordinates;

/// Space is cut into cells a little wider than the reach. Cells without number share a fixed
/// number of buckets, so memory goes by the points and not by the room that they take.
typedef struct {
    double period[3];            ///< 0 on an open axis
    double cells_per_period[3];  ///< a whole number
    double cells_per_length[3];
    int dimensions;
    int bucket_bits;
} CellGrid;

// NOLINTEND(modernize-avoid-c-arrays)

/// A group of a kernel takes this many consecutive points.
enum { POINTS_PER_GROUP = 512 };

/// From this many on, the cells around one never share a bucket.
enum { FEWEST_BUCKET_BITS = 8 };

/// Cells are numbered up to 2^CELL_BITS, where a coordinate's rounding is still 1/4096 of one.
enum { CELL_BITS = 40 };

#endif
