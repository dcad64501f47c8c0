// The points in which grains touch a region or a mesh.
#ifndef WHORL_GRAINS_KERNELS_WALL_POINTS_H
#define WHORL_GRAINS_KERNELS_WALL_POINTS_H

#include "grains/kernels/grain.h"

typedef struct {
    Vector offset;  ///< of the centre, from the point
    real curve;     ///< the wall's radius of curvature; negative if it is hollow, and 0 if flat
    real part;      ///< a number for the face or the body
    real pose, law;
} WallPoint;

/// Each lane has its own number of them.
typedef struct {
    WallPoint points[MOST_WALL_POINTS];
    real count;
} WallPoints;

/// In the lanes that `take` it and have room.
FUNCTION void add_point(WallPoints* found, mask takes, WallPoint point) {
    takes = takes & (found->count < (double)MOST_WALL_POINTS);
    for (uint flags = lane_flags(takes); flags != 0; flags &= flags - 1) {
        const int k = lowest_one(flags);
        const mask is_mine = lane_numbers() == (double)k;
        WallPoint* to = found->points + (int)lane(found->count, k);
        // The lanes without a point get numbers too.
        const mask keeps = found->count > lane(found->count, k);
        if (!any_lane(keeps)) {
            *to = point;
        } else {
            to->offset = either(keeps, to->offset, point.offset);
            to->curve = keeps ? to->curve : point.curve;
            to->part = keeps ? to->part : point.part;
            to->pose = keeps ? to->pose : point.pose;
            to->law = keeps ? to->law : point.law;
        }
        found->count = is_mine ? found->count + 1 : found->count;
    }
}

FUNCTION GLOBAL const Pose* pose_numbered(const Stepping* step, Arrays arrays, int number) {
    return arrays.poses + step->first_pose + number;
}

/// Of a place.
FUNCTION Vector into_frame(GLOBAL const Pose* pose, Vector at) {
    const Vector arm = minus(at, same_triple(pose->shift));
    const Vector along_x = times(arm.x, same_triple(pose->turn[0]));
    return plus_times(plus_times(along_x, arm.y, same_triple(pose->turn[1])), arm.z,
                      same_triple(pose->turn[2]));
}

/// Of a direction.
FUNCTION Vector out_of_frame(GLOBAL const Pose* pose, Vector along) {
    return vector_of(dot_product(same_triple(pose->turn[0]), along),
                     dot_product(same_triple(pose->turn[1]), along),
                     dot_product(same_triple(pose->turn[2]), along));
}

#endif
