// How walls are described to the kernels.
#ifndef WHORL_GRAINS_KERNELS_WALL_TYPES_H
#define WHORL_GRAINS_KERNELS_WALL_TYPES_H

#include "device/quad.h"
#include "grains/kernels/law_types.h"

// NOLINTBEGIN(modernize-avoid-c-arrays): OpenCL C has no other

/// A plain wall touches a grain in one point, and a region or a mesh in up to so many.
enum { MOST_WALL_POINTS = 6 };
enum { WALL_CYLINDER = 3, WALL_REGION, WALL_MESH };

/// Where each grain keeps its history with a wall, in triples of planes. For a plain wall that is
/// one History. For the others it is a triple with the number of points, and then for each point a
/// triple to know it by and its History.
typedef struct {
    unsigned first;
    int triples;  ///< of a History; 0 if nothing is kept
    int points;   ///< 0 for a plain wall
} WallRoom;
#define TRIPLES_BEFORE_POINT(room, point) (1 + (point) * (1 + (room).triples))

/// What holds for a whole run.
typedef struct {
    int number;  ///< in a Touch
    WallRoom room;
    int first_part, parts;  ///< a region's terms, or a mesh's bodies
    /// The law of a region is `choices[first_choice]`. That of a mesh is so many further on as the
    /// grain's type times `surface_types` plus the triangle's, which both count from 0.
    int first_choice, surface_types;
    double cling;  ///< no contact lasts beyond this gap
    double flat;   ///< the sine of half the angle below which a mesh's crease is one surface
} WallPlan;

typedef struct {
    int shape;         ///< the axis that a pair of planes is normal to, or one of the kinds above
    int slot;          ///< of its room and its bit
    double low, high;  ///< the planes, infinite if absent; a cylinder's radius is `high`
    double turning;    ///< the speed of a cylinder's surface, clockwise
    ContactLaw law;    ///< of a plain wall
    WallPlan plan;
} WallShape;

/// In one step. A point p of the wall lies at `turn` p + `shift`, and what lies at x moves with
/// `velocity` + `spin` × x.
typedef struct {
    double turn[3][3], shift[3];
    double velocity[3], spin[3];
} Pose;

enum { FORM_BLOCK, FORM_SPHERE, FORM_CONE, FORM_HALF_SPACE, FORM_ANY_MEMBER, FORM_ALL_MEMBERS };
#define FACES_OF(form) ((form) == FORM_BLOCK ? 6 : 1 + 2 * (int)((form) == FORM_CONE))

typedef struct {
    int kind, axis;
    /// A block's corners, the centres of a sphere or of a cone's ends, or a point and a normal.
    double low[3], high[3];
    double radii[2];
} RegionForm;

enum { MOST_WALL_TERMS = 32 };

/// A region is a list of these in postfix order. Sets of them have a bit for each.
typedef struct {
    RegionForm form;
    int pose;
    int is_outside;  ///< it holds the points that its form does not
    int faces_in;    ///< grains touch it from within its form; an open one from both sides
    unsigned open_faces;
    unsigned members;
    unsigned needed, barred;  ///< a point of its surface is on the wall if all and none hold it
    double slope;             ///< of a cone's radius
    double outer_curve;       ///< its radius of curvature from outside, over its radius
} RegionTerm;

/// A plane is a unit normal, and its product with the plane's points.
typedef struct {
    Quad plane;
    Quad edges[3];    ///< the planes upright on them, facing out; edge k begins at corner k
    Quad corners[3];  ///< each with 1 over the squared length of that edge
    int type, unused[7];
} Facet;

/// Triangles that move as one, and a grid of cubes in their own frame. `cells[first_cell + n]` is
/// where in `cells` the list for cube n begins: the triangles that a grain in it may touch.
typedef struct {
    double low[3], cells_per_length;
    int counts[3];
    int pose;
    unsigned first_cell, first_facet;
} MeshBody;

// NOLINTEND(modernize-avoid-c-arrays)

#endif
