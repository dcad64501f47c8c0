// What the host tells the kernels of grains, and what they tell it.
#ifndef WHORL_GRAINS_KERNELS_TYPES_H
#define WHORL_GRAINS_KERNELS_TYPES_H

#include "device/orderless.h"
#include "grains/kernels/touch.h"
#include "grains/kernels/wall_types.h"
#include "neighbors/sphere_layout.h"

/// The state is three planes of Quads. In between steps a grain has moved, and its velocity and
/// spin are half a step behind.
enum {
    PLACE_PLANE,   ///< centre and radius
    MOTION_PLANE,  ///< velocity and mass
    SPIN_PLANE,    ///< spin, and 64 bits: its groups, and above them the walls that it touches
    GRAIN_PLANES
};
enum { GROUP_ALL = 1, FIRST_WALL_BIT = 32, MOST_WALLS = 31 };

/// Set in the entry of a pair that touched at the last step, and so has a spring.
enum { ENTRY_TOUCHES = 1 };

// NOLINTBEGIN(modernize-avoid-c-arrays): OpenCL C has no other

enum { FIX_GRAVITY, FIX_ADD_FORCE, FIX_SET_FORCE, FIX_VISCOUS, FIX_FREEZE, FIX_2D, FIX_WALL };

/// A fix as it acts in one step.
typedef struct {
    int kind;
    unsigned group;
    /// An acceleration, a force (NaN leaves a component as it is), a drag, or a wall's velocity.
    double value[3];
    WallShape wall;
} ForceFix;

/// A linear flow. Two grains near each other approach no faster than their speeds against it and
/// its strain allow, however fast the flow itself is. See engine/margin.h.
typedef struct {
    double at_origin[3];
    double gradient[3][3];  ///< [component][axis]
} LinearFlow;

/// The skin of the lists, in the whole units that a Beat counts.
enum { WHOLE_SKIN = 1 << 24, BEYOND_SKIN = 1 << 26, NOT_FINITE = 1 << 27, HALTED = 1 << 28 };

/// What a step leaves for the next, which does nothing if a pair that is not listed might touch.
typedef struct {
    int used;          ///< of the skin, before this step; HALTED if it was not taken
    unsigned closing;  ///< at most so much more in this step, apart from the strain
    unsigned lost;     ///< the largest id of a grain that has left the box in it, or 0
} Beat;
#define USED_AFTER(beat, strain) ((beat).used + (int)(beat).closing + (strain))

/// The rim is the slices that may have ghosts among their partners.
enum { INNER_SLICES, RIM_SLICES, ALL_SLICES };

typedef struct {
    unsigned count, pitch;  ///< of the grains, and of the planes
    unsigned first;         ///< a multiple of SPHERE_PADDING; the slots before it are left out
    unsigned wall_pitch;
    int slice_bits;
    int crowded;   ///< so many of a GPU's groups take one crowded grain each
    int is_loose;  ///< with few contacts it pays a GPU to fetch their springs early
    int tile;      ///< a CPU's group takes so many grains
    int streams;   ///< whether it writes them past the caches
    int part;      ///< of the slices of SPHERE_PADDING grains

    ContactLaw law;  ///< of pairs, unless that goes by their types
    int features, types;
    int triples;  ///< of a pair's History; without any, no entry is marked
    unsigned frozen, moving, spinning, discs;  ///< groups
    int first_fix, fix_count, first_pose;

    /// A step finds the forces, closes the last step with one kick, and opens the next with another
    /// kick and the drift. The two ends of a run leave out one half, by zeros.
    double spring_dt, closing_kick, opening_kick, drift_dt;

    Periods periods;
    double low[3], high[3];              ///< beyond these a grain is wrapped or lost
    double inner_low[3], inner_high[3];  ///< between these it touches none across a periodic face
    int halts_on_loss;

    LinearFlow flow;
    double speed_per_unit;  ///< against the flow, that closes one unit of the skin in a step
    int strain;             ///< units in a step
    int beat;               ///< its own; it reads the one before
    Beat earlier;           ///< which for beat 0 is this
} Stepping;

/// What `inspect` leaves in the plane of the places.
enum { REPORT_FORCE_AND_VIRIAL, REPORT_TORQUE };

/// Which of a pair answers for its spring. A ghost is never the later.
enum { LATER_SIDE, BOTH_SIDES };

typedef struct {
    unsigned pitch, wall_pitch;
    int slice_bits;
    int triples;          ///< of a pair's History in the lists
    int kept_triples;     ///< so many of them are kept, with zeros for those that the lists lack
    unsigned kept_walls;  ///< a bit for each slot
    int sides;
} CarryShape;

/// A triple of a contact's history, while the lists are rebuilt. That of a pair is kept for one
/// side: the other has the opposite of the first triple, and the same later ones.
typedef struct {
    double spring[3];
    unsigned grain;
    unsigned other;   ///< a grain, or WALL_AS_OTHER plus a slot
    unsigned triple;  ///< of the pair's History, or of the wall's room
} KeptSpring;
enum { WALL_AS_OTHER = 1 << 30 };

/// A spring on its way to another rank or into a checkpoint names its grains by their ids, and a
/// wall by this plus its slot.
#define WALL_AS_ID 0x80000000U

/// All of a grain but its springs.
typedef struct {
    Quad planes[GRAIN_PLANES];
    SphereTag tag;
    unsigned slot;
    unsigned unused[3];
} Traveller;

/// Enough to tell which ranks need a ghost of a grain.
typedef struct {
    double centre[3];
    SphereTag tag;
    unsigned slot, unused;
} Sighting;

/// A ghost is the copy of another rank's grain. It has a passive tag and is not in GROUP_ALL, so it
/// is never counted or lost. Its partners need only know whether it is frozen.
#define GHOST_GROUPS(groups, frozen) ((groups) & (frozen) ? (frozen) & ~1U : 0U)

enum { SUM_MASS, SUM_MV2, SUM_MR2W2, SUM_VIRIAL, SUM_KINDS };

typedef struct {
    OrderlessSum sums[SUM_KINDS];
    double count;
    double low[3], high[3];  ///< of the centres
} GrainTotals;

// NOLINTEND(modernize-avoid-c-arrays)

#endif
