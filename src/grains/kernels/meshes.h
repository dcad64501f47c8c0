// Where grains touch a mesh.
//
// Each triangle within reach has a nearest point. That is a contact unless it is hidden: unless it
// lies on or behind the tangent plane at a nearer one. So coplanar triangles, a convex edge and a
// convex corner give one contact, and a hollow one a contact for each face. The rule needs no
// neighbours, so seams need not be welded, and a corner may lie on another triangle's edge.
//
// The search is for one grain at a time, which a CPU has in all its lanes.
#ifndef WHORL_GRAINS_KERNELS_MESHES_H
#define WHORL_GRAINS_KERNELS_MESHES_H

#include "grains/kernels/wall_points.h"

typedef struct {
    Vector offset;  ///< of the centre, from the triangle's nearest point
    real squared;
    uint facet;
} Hit;

typedef struct {
    Hit hits[MOST_WALL_POINTS];
    int count;
} Hits;

FUNCTION real height_over(GLOBAL const Quad* plane, Vector at) {
    const Quads numbers = same_quads(plane);
    return dot_product(numbers.xyz, at) - numbers.w;
}

FUNCTION Vector offset_from_edge(GLOBAL const Facet* facet, int edge, Vector at) {
    const Quads start = same_quads(facet->corners + edge);
    const Vector along = minus(same_quads(facet->corners + (edge + 1) % 3).xyz, start.xyz);
    const Vector arm = minus(at, start.xyz);
    const real share = smaller(larger(dot_product(arm, along) * start.w, splat(0.0)), splat(1.0));
    return plus_times(arm, -share, along);
}

/// Whether the triangle is within reach.
FUNCTION bool find_hit(GLOBAL const Facet* facet, Vector at, real reach, Hit* hit) {
    const real height = height_over(&facet->plane, at);
    real beyond[3];
    UNROLL for (int edge = 0; edge < 3; ++edge) beyond[edge] = height_over(facet->edges + edge, at);
    const real aside = larger(larger(beyond[0], beyond[1]), larger(beyond[2], splat(0.0)));
    hit->squared = fma(aside, aside, height * height);
    if (!any_lane(hit->squared < reach * reach)) return false;

    hit->offset = times(height, same_quads(&facet->plane).xyz);
    if (any_lane(aside == 0)) return true;
    hit->squared = reach * reach;
    UNROLL for (int edge = 0; edge < 3; ++edge) {
        if (!any_lane(beyond[edge] > 0)) continue;
        const Vector offset = offset_from_edge(facet, edge, at);
        const real squared = dot_product(offset, offset);
        hit->offset = either(squared < hit->squared, offset, hit->offset);
        hit->squared = smaller(squared, hit->squared);
    }
    return any_lane(hit->squared < reach * reach);
}

FUNCTION bool is_nearer(Hit a, Hit b) {
    return any_lane(a.facet < b.facet ? a.squared <= b.squared : a.squared < b.squared);
}

/// The other point may rise over the plane by the angle `flat`, and by what STL's single precision
/// leaves of a seam.
FUNCTION bool hides(Hit near, Hit other, double flat) {
    const Vector apart = minus(near.offset, other.offset);
    const real rise = fma(-1e-5, near.squared, dot_product(apart, near.offset));
    return is_nearer(near, other) &&
           any_lane((rise <= 0) |
                    (rise * rise <= flat * flat * near.squared * dot_product(apart, apart)));
}

/// Drops those that it hides, and returns whether it is hidden itself.
FUNCTION bool weed_hits(Hits* kept, Hit hit, double flat) {
    bool is_hidden = false;
    int count = 0;
    NO_UNROLL for (int n = 0; n < kept->count; ++n) {
        const Hit old = kept->hits[n];
        is_hidden |= hides(old, hit, flat);
        if (!hides(hit, old, flat)) kept->hits[count++] = old;
    }
    kept->count = count;
    return is_hidden;
}

/// If there is no room, in place of the farthest.
FUNCTION void keep_hit(Hits* kept, Hit hit) {
    int at = kept->count;
    if (at == MOST_WALL_POINTS) {
        at = 0;
        NO_UNROLL for (int n = 1; n < MOST_WALL_POINTS; ++n) {
            if (is_nearer(kept->hits[at], kept->hits[n])) at = n;
        }
        if (is_nearer(kept->hits[at], hit)) return;
    } else {
        ++kept->count;
    }
    kept->hits[at] = hit;
}

/// A hidden point can hide others. So if several are left, they all meet the others once more.
FUNCTION void find_hits(GLOBAL const Facet* facets, GLOBAL const uint* list, uint length, Vector at,
                        real reach, double flat, Hits* kept) {
    kept->count = 0;
    NO_UNROLL for (int round = 0; round < 2; ++round) {
        NO_UNROLL for (uint n = 0; n < length; ++n) {
            Hit hit;
            hit.facet = list[n];
            if (!find_hit(facets + hit.facet, at, reach, &hit)) continue;
            if (!weed_hits(kept, hit, flat) && round == 0) keep_hit(kept, hit);
        }
        if (kept->count < 2) return;
    }
}

FUNCTION void find_on_body(const Stepping* step, Arrays arrays, GLOBAL const WallPlan* plan,
                           int number, uint i, mask acts, Vector centre, real reach,
                           WallPoints* found) {
    GLOBAL const MeshBody* body = arrays.bodies + plan->first_part + number;
    GLOBAL const Pose* pose = pose_numbered(step, arrays, body->pose);
    const Vector at = into_frame(pose, centre);
    const Vector cube = times(splat(body->cells_per_length), minus(at, same_triple(body->low)));
    UNROLL for (int axis = 0; axis < 3; ++axis) {
        acts = acts & (component(cube, axis) >= 0) &
               (component(cube, axis) < (double)body->counts[axis]);
    }
    GLOBAL const uint* cells = arrays.cells + body->first_cell;
    GLOBAL const Facet* facets = arrays.facets + body->first_facet;
    for (uint flags = lane_flags(acts); flags != 0; flags &= flags - 1) {
        const int k = lowest_one(flags);
        const int cell =
            ((int)lane(cube.z, k) * body->counts[1] + (int)lane(cube.y, k)) * body->counts[0] +
            (int)lane(cube.x, k);
        const uint begin = cells[cell];
        const uint end = cells[cell + 1];
        if (begin == end) continue;
        Hits kept;
        find_hits(facets, cells + begin, end - begin,
                  same_vector(lane(at.x, k), lane(at.y, k), lane(at.z, k)), splat(lane(reach, k)),
                  plan->flat, &kept);
        NO_UNROLL for (int n = 0; n < kept.count; ++n) {
            const int choice = plan->first_choice +
                               (arrays.tags[i + k].type - 1) * plan->surface_types +
                               facets[kept.hits[n].facet].type;
            const WallPoint one = {out_of_frame(pose, kept.hits[n].offset), splat(0.0),
                                   splat((double)number), splat((double)body->pose),
                                   splat((double)arrays.choices[choice])};
            add_point(found, lane_numbers() == (double)k, one);
        }
    }
}

FUNCTION void find_on_mesh(const Stepping* step, Arrays arrays, GLOBAL const WallPlan* plan, uint i,
                           mask acts, Vector centre, real reach, WallPoints* found) {
    NO_UNROLL for (int n = 0; n < plan->parts; ++n) {
        find_on_body(step, arrays, plan, n, i, acts, centre, reach, found);
    }
}

#endif
