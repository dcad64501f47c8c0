// How spheres, their cells and their lists are described. For host and kernels alike.
#ifndef WHORL_NEIGHBORS_SPHERE_LAYOUT_H
#define WHORL_NEIGHBORS_SPHERE_LAYOUT_H

#include "device/quad.h"

// A sphere's place is a Quad of its centre and its radius. With a radius of NaN it is absent: it
// touches nothing, and the next sort drops it.

// NOLINTBEGIN(modernize-avoid-c-arrays): OpenCL C has no other

/// Both are 0 on an open axis.
typedef struct {
    double length[3];
    double inverse[3];
} Periods;

typedef struct {
    unsigned id;
    unsigned groups;  ///< a bit for each
    unsigned short type;
    short image[3];  ///< how often it has crossed each periodic face
} SphereTag;

/// Set in the id of a sphere that is in the lists of others, but has none of its own.
#define PASSIVE_SPHERE 0x80000000U

/// A sphere that fits one side is no partner of one that fits the other. It fits if it is in one of
/// the groups or has the type.
typedef struct {
    unsigned groups[2];
    unsigned type[2];
} Exclusion;

enum { MOST_LEVELS = 8 };

/// The cells of the spheres of one size. Space is folded onto them along every axis, periodic or
/// not, so memory goes by the spheres and not by the room that they take.
typedef struct {
    double largest_radius;
    double folds_per_length[3];
    int cells[3];  ///< in one fold
    unsigned first_bucket;
} SphereLevel;

/// With the lower faces and without the upper.
typedef struct {
    double low[3], high[3];
} Territory;

/// Its axes are counted in the order of `axes`: a row of cells runs along the first.
typedef struct {
    Periods periods;  ///< by x, y and z
    double origin[3];
    double skin;
    int axes[3];
    int level_count;
    unsigned bucket_count;  ///< the absent spheres have one more
    /// If not 0, the passive spheres come first: each in the bucket so many before an active one's.
    unsigned passive_buckets;
    Territory core;                   ///< then a sphere within this is near no passive one
    SphereLevel levels[MOST_LEVELS];  ///< the largest spheres first
} SphereGrid;

// NOLINTEND(modernize-avoid-c-arrays)

/// An entry of a list is the partner's index times this. The bits below are for the lists' user.
enum { ENTRY_UNIT = 4 };

/// Arrays of spheres go on, with absent ones, to a multiple of this.
enum { SPHERE_PADDING = 32 };

/// So many partners of a sphere wait in scratch memory while the lists are laid out. For more, the
/// search is repeated.
enum { WAITING_PARTNERS = 24 };

/// A sphere with more partners is crowded. One item of a GPU would take too long over its list.
enum { UNCROWDED_PARTNERS = 48 };

#endif
