// What the host and the kernels of masks both know. A long has 64 bits in all their languages.
//
// The cells, in C order, are cut into words of 32 whatever the length of a row. A run is a stretch
// of like cells within a row. Runs are numbered in C order, and are the vertices of the forest.
#ifndef WHORL_COMPONENTS_KERNELS_MASK_LAYOUT_H
#define WHORL_COMPONENTS_KERNELS_MASK_LAYOUT_H

enum {
    WORD_BITS = 32,
    TILE_WORDS = 128,  ///< a group's share
    TILE_RUNS = 1024,
    SIZING_TILES = 32  ///< and so many of them while it adds up sizes
};

typedef struct {
    long nx;  ///< of the last axis
    long ny;
    long nz;
    long cells;
    long words;
    int reach;  ///< along how many axes at once a neighbour may lie
    int width;  ///< the bytes of a cell if only equal ones join, else 0
} MaskGrid;

/// Cells count if their keys are from `low` to `low + span`, modulo their width. A key is a cell's
/// bits, with those of `flip` inverted if the top one is set, which puts reals in their order.
typedef struct {
    unsigned long low;
    unsigned long span;
    unsigned long flip;
    int empty;  ///< none counts
} KeyRange;

/// A bit for each cell, the first one lowest.
typedef struct {
    unsigned int filled;
    unsigned int starts;  ///< of runs
} MaskWord;

/// How groups share the words in the first pass of linking. Both are whole tiles.
typedef struct {
    long words;
    long seam_words;
} Slabs;

#endif
