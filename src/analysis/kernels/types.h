// What the host and the kernels of the analyses pass to each other.
#ifndef WHORL_ANALYSIS_KERNELS_TYPES_H
#define WHORL_ANALYSIS_KERNELS_TYPES_H

// NOLINTBEGIN(modernize-avoid-c-arrays): OpenCL C has no other

/// A block cut into short lines of cells. An item follows one, and so meets the same piece or bin
/// many times before it has to tell the others.
typedef struct {
    int cells[3];
    int axis, length;
    int across[3];  ///< the strands along each axis
    int count, per_group;
} Strands;

/// A sum in fixed point, which atomic additions give in any order. Its limbs are whole numbers of
/// 64 bits, to which a term adds less than 2^LIMB_BITS.
enum { LIMBS = 4, LIMB_BITS = 30 };

/// The words of a piece. All begin as 0 and only rise, so a least value is kept as its complement.
enum {
    PIECE_SIZE,
    PIECE_SUMS,  ///< of its cells' indices, along each axis
    PIECE_MASS = PIECE_SUMS + 3,
    PIECE_PEAK = PIECE_MASS + LIMBS,  ///< see `ordered_bits`
    PIECE_FIRST,                      ///< the complement of its first cell's place
    PIECE_LOW,                        ///< likewise
    PIECE_HIGH = PIECE_LOW + 3,
    PIECE_WORDS = PIECE_HIGH + 3
};

/// A place in a hash table of the cells that a piece shares with a structure of the last look.
typedef struct {
    unsigned piece, identity, cells;
} SharedCells;

enum { BY_PLACE, BY_VALUE, BY_WAVENUMBER };

typedef struct {
    int rule, bins;
    int copies;  ///< of all bins, among which the groups spread their additions
    int corner[3];
    int leaps[3];      ///< BY_PLACE: from a cell's bin to the next one's
    int periods[3];    ///< BY_WAVENUMBER: the grid's cells
    double waves[3];   ///< and the first wavenumber, in shells
    double low, high;  ///< BY_VALUE
    double scale;      ///< from a term to its first limb
} Binning;

/// Two particles, and the periods by which the second's image lies from it.
typedef struct {
    unsigned rows[2];
    int periods[3];
    double distance;
} NearPair;

// NOLINTEND(modernize-avoid-c-arrays)

#endif
