// Where grains touch the surface of a region. From within a form, each face gives a point; from
// outside, only the nearest does.
#ifndef WHORL_GRAINS_KERNELS_REGIONS_H
#define WHORL_GRAINS_KERNELS_REGIONS_H

#include "grains/kernels/forms.h"
#include "grains/kernels/wall_points.h"

/// The offset of a centre from the nearest point of a face, and the face's radius there.
typedef Quads FacePoint;

FUNCTION real within(real x, double low, double high) {
    return smaller(larger(x, splat(low)), splat(high));
}

/// The faces are the lower and the upper along x, y and z.
FUNCTION FacePoint point_on_block(GLOBAL const RegionForm* form, int face, Vector at) {
    const Vector nearest = vector_of(within(at.x, form->low[0], form->high[0]),
                                     within(at.y, form->low[1], form->high[1]),
                                     within(at.z, form->low[2], form->high[2]));
    const double plane = face % 2 == 0 ? form->low[face / 2] : form->high[face / 2];
    return quads_of(minus(at, with_component(nearest, face / 2, splat(plane))), splat(0.0));
}

/// The faces are the lower end, the upper end and the side. From within, an end has no rim.
FUNCTION FacePoint point_on_cone(GLOBAL const RegionTerm* term, int face, Vector at,
                                 mask is_inside) {
    GLOBAL const RegionForm* form = &term->form;
    const int axis = form->axis;
    const double low = form->low[axis];
    const double high = form->high[axis];
    const real height = component(at, axis);
    const Vector radial = with_component(minus(at, same_triple(form->low)), axis, splat(0.0));
    const real distance = square_root(dot_product(radial, radial));

    real level = splat(face == 0 ? low : high);
    real radius = is_inside ? distance : smaller(distance, splat(form->radii[face % 2]));
    if (face == 2) {
        const real beyond = distance - fma(term->slope, height - low, form->radii[0]);
        level =
            within(fma(beyond, term->slope / (1 + term->slope * term->slope), height), low, high);
        radius =
            level == high ? splat(form->radii[1]) : fma(term->slope, level - low, form->radii[0]);
    }
    // On the axis the side has no nearest point, which a NaN says.
    const real share = distance == radius ? splat(0.0) : 1 - radius / distance;
    return quads_of(with_component(times(share, radial), axis, height - level),
                    face == 2 ? radius : splat(0.0));
}

FUNCTION FacePoint point_on_face(GLOBAL const RegionTerm* term, int face, Vector at,
                                 mask is_inside) {
    GLOBAL const RegionForm* form = &term->form;
    if (form->kind == FORM_BLOCK) return point_on_block(form, face, at);
    if (form->kind == FORM_CONE) return point_on_cone(term, face, at, is_inside);
    const Vector arm = minus(at, same_triple(form->low));
    if (form->kind == FORM_HALF_SPACE) {
        const Vector normal = same_triple(form->high);
        return quads_of(times(dot_product(arm, normal), normal), splat(0.0));
    }
    return quads_of(times(1 - form->radii[0] / square_root(dot_product(arm, arm)), arm),
                    splat(form->radii[0]));
}

/// A bit for each term that holds the place. An open one holds all.
FUNCTION bits terms_holding(const Stepping* step, Arrays arrays, GLOBAL const WallPlan* plan,
                            Vector at) {
    bits held = as_bits(splat(0.0));
    NO_UNROLL for (int n = 0; n < plan->parts; ++n) {
        GLOBAL const RegionTerm* term = arrays.terms + plan->first_part + n;
        const wide members = term->members;
        mask holds = term->form.kind == FORM_ANY_MEMBER ? (held & members) != 0
                                                        : (held & members) == members;
        if (members == 0) {
            holds =
                form_holds(&term->form, into_frame(pose_numbered(step, arrays, term->pose), at));
        }
        if (term->is_outside) holds = !holds;
        if (term->open_faces != 0) holds = lanes_below(LANES);
        held = holds ? held | (wide)1 << n : held;
    }
    return held;
}

/// Whether the centre is on the region's side, and the point not within another of its parts.
/// Where parts share a face of the wall, the first that the grain faces has the contact.
FUNCTION mask is_exposed(const Stepping* step, Arrays arrays, GLOBAL const WallPlan* plan,
                         int number, Vector centre, Vector offset, mask is_on_face) {
    if (plan->parts == 1) return lanes_below(LANES);
    enum { CENTRE, BEFORE, POINT, BEYOND, PLACES };
    bits held[PLACES];
    NO_UNROLL for (int n = 0; n < PLACES; ++n) {
        const double share = n == CENTRE ? 0 : 1 + 1e-6 * (n - POINT);
        held[n] = terms_holding(step, arrays, plan, plus_times(centre, splat(-share), offset));
    }
    GLOBAL const RegionTerm* term = arrays.terms + plan->first_part + number;
    const wide whole = (wide)1 << (plan->parts - 1);
    const wide others = term->needed | term->barred;
    const bits none = as_bits(splat(0.0));
    const mask is_boundary = is_on_face & ((held[BEFORE] & ~held[BEYOND] & whole) != 0);
    const bits sharing = is_boundary ? (held[BEFORE] ^ held[BEYOND]) & others : none;
    const bits hiding = (held[POINT] ^ (wide)term->needed) & others & ~sharing;
    const bits preceding = sharing & ~(held[CENTRE] ^ held[BEFORE]) & (((wide)1 << number) - 1);
    return ((held[CENTRE] & whole) != 0) & ((hiding | preceding) == 0);
}

FUNCTION void find_on_term(const Stepping* step, Arrays arrays, GLOBAL const WallPlan* plan,
                           int number, mask acts, Vector centre, real reach, WallPoints* found) {
    GLOBAL const RegionTerm* term = arrays.terms + plan->first_part + number;
    GLOBAL const Pose* pose = pose_numbered(step, arrays, term->pose);
    const Vector at = into_frame(pose, centre);
    const mask is_inside = form_holds(&term->form, at);
    if (term->open_faces == 0) acts = acts & (term->faces_in ? is_inside : !is_inside);
    if (!any_lane(acts)) return;

    // LAMMPS takes a cone's diameter for its radius of curvature.
    const double inner_curve = term->form.kind == FORM_CONE ? -2 : -1;
    const int faces = FACES_OF(term->form.kind);
    FacePoint nearest = quads_of(no_vector(), splat(0.0));
    real least_squared = reach * reach;
    mask is_on_edge = lanes_below(0);
    NO_UNROLL for (int face = 0; face <= faces; ++face) {
        // The last turn takes the nearest, for the lanes outside.
        FacePoint point = quads_of(nearest.xyz, term->outer_curve * nearest.w);
        mask takes = acts & !is_inside & (least_squared < reach * reach);
        if (face < faces) {
            if (term->open_faces >> face & 1) continue;
            point = point_on_face(term, face, at, is_inside);
            const real squared = dot_product(point.xyz, point.xyz);
            // At a cone's rim, the side comes before an end.
            const mask is_nearer = squared <= least_squared;
            nearest = quads_of(either(is_nearer, point.xyz, nearest.xyz),
                               is_nearer ? point.w : nearest.w);
            is_on_edge = (squared == least_squared) | (is_on_edge & !is_nearer);
            least_squared = is_nearer ? squared : least_squared;
            takes = acts & is_inside & (squared < reach * reach);
            point.w *= inner_curve;
        }
        if (!any_lane(takes)) continue;
        const WallPoint one = {
            out_of_frame(pose, point.xyz), point.w, splat((double)(6 * number + face % faces)),
            splat((double)term->pose), splat((double)arrays.choices[plan->first_choice])};
        takes = takes &
                is_exposed(step, arrays, plan, number, centre, one.offset, is_inside | !is_on_edge);
        add_point(found, takes, one);
    }
}

FUNCTION void find_on_region(const Stepping* step, Arrays arrays, GLOBAL const WallPlan* plan,
                             mask acts, Vector centre, real reach, WallPoints* found) {
    NO_UNROLL for (int n = 0; n < plan->parts; ++n) {
        if (arrays.terms[plan->first_part + n].members != 0) continue;
        find_on_term(step, arrays, plan, n, acts, centre, reach, found);
    }
}

#endif
