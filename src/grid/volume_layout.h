// How 3D fields lie in device memory and how a box is shared out. For host and kernels alike.
#ifndef WHORL_GRID_VOLUME_LAYOUT_H
#define WHORL_GRID_VOLUME_LAYOUT_H

enum {
    /// Along x there is always room for so many ghosts, and a tile's rows start on 16 aligned
    /// bytes.
    ROW_MARGIN = 4,
    /// The numbers before the first row.
    VOLUME_LEAD = 16,
    /// A tile may overhang the grid by so many rows and columns, and still be read whole.
    OVERHANG_ROWS = 32,
    OVERHANG_COLUMNS = 512
};

/// The fields are interleaved row by row, so that a tile of all fields is one run of rows. A row
/// starts on a cache line, and its left ghosts lie at the end of the row before. A flat axis, which
/// has one point, has no ghosts.
typedef struct {
    int points[3];  // NOLINT(modernize-avoid-c-arrays): OpenCL C reads this
    int ghosts[3];  // NOLINT(modernize-avoid-c-arrays): the layers on either side
    int pitch, slots;
    int plane_rows;  ///< from a plane to the next; 0 if there is no other
} VolumeLayout;

/// A kernel's parameter for doubles or floats, whichever its module was built for.
typedef struct {
    char byte;
} Storage;

/// The points with x0 <= i < x1, and so on.
typedef struct {
    int x0, y0, z0, x1, y1, z1;
} Brick;

/// A box cut into `count` bricks, numbered with x fastest; the last in each direction may be short.
typedef struct {
    Brick whole;
    int width, height, depth;
    int across, per_layer, count;
} Bricks;

#endif
