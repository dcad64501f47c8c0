// The passes over compressed sparse rows.
//
// An item takes a vertex, and all of a short row or the first arcs of a longer one. Teams of its
// group take the rest of the first piece, and a second kernel all further pieces, so that no item
// is left alone with a hub.
//
// Where each edge is listed from both ends, a vertex is done as soon as it is in the giant: an arc
// that leaves the giant will be met from its other end. Without a giant, half of the arcs suffice.
#ifndef WHORL_COMPONENTS_KERNELS_GRAPH_ARCS_H
#define WHORL_COMPONENTS_KERNELS_GRAPH_ARCS_H

#include "components/kernels/joining.h"

enum {
    SHORT_ROW = GROUP_SIZE == 1 ? PIECE_ARCS : 8,
    FIRST_ARCS = GROUP_SIZE == 1 ? PIECE_ARCS : 2,
    SMALL_TEAM = GROUP_SIZE % 8 == 0 ? 8 : 1,
    LARGE_TEAM = GROUP_SIZE % 32 == 0 ? 32 : 1
};

typedef struct {
    Joiner joiner;
    GLOBAL const uint* neighbours;
    uint giant;
    bool only_downwards;
} ArcWalk;

FUNCTION ArcWalk begin_walk(Joiner joiner, GLOBAL const uint* neighbours, int symmetric) {
    const uint giant = symmetric ? joiner.notes[NOTE_GIANT] : NO_VERTEX;
    const ArcWalk walk = {joiner, neighbours, giant, symmetric && giant == NO_VERTEX};
    return walk;
}

FUNCTION bool is_done(ArcWalk* walk, uint vertex) {
    const Joiner joiner = walk->joiner;
    if (joiner.rule.join == JOIN_PUSH) return glance(joiner.marks + vertex) != joiner.rule.level;
    if (joiner.rule.join == JOIN_PULL) return glance(joiner.marks + vertex) != 0;
    if (walk->giant == NO_VERTEX) return false;
    if (!is_union_find(joiner.rule)) {
        return glance(joiner.parent + stand_in(joiner, vertex)) == walk->giant;
    }
    const uint root = find_root(joiner.rule.find, joiner.parent, vertex);
    if (root == walk->giant) return true;
    walk->giant = find_root(joiner.rule.find, joiner.parent, walk->giant);
    return root == walk->giant;
}

/// Joins every `step`-th arc of a run, and says whether the vertex is done.
FUNCTION bool walk_arcs(ArcWalk* walk, uint vertex, uwide first, uwide last, int step) {
    if (is_done(walk, vertex)) return true;
    for (uwide arc = first; arc < last; arc += step) {
        const uint neighbour = walk->neighbours[arc];
        if (walk->only_downwards && neighbour >= vertex) continue;
        join(walk->joiner, vertex, neighbour);
        if (is_done(walk, vertex)) return true;
    }
    return false;
}

FUNCTION void walk_in_team(ArcWalk* walk, GLOBAL const uwide* offsets, ArcPiece piece, int team) {
    const uwide first = offsets[piece.vertex] + (uwide)piece.number * PIECE_ARCS;
    const uwide last = least_index(first + PIECE_ARCS, offsets[(uwide)piece.vertex + 1]);
    const int walked = piece.number == 0 ? FIRST_ARCS : 0;
    walk_arcs(walk, piece.vertex, first + walked + item_id() % team, last, team);
}

KERNEL void clear_pieces(GLOBAL uwide* piece_count) {
    if (item_id() == 0) *piece_count = 0;
}

/// Joins the first `count` arcs of each vertex.
KERNEL void sample_arcs(IndexRange range, GLOBAL const uwide* offsets,
                        GLOBAL const uint* neighbours, int count, JoinRule rule,
                        GLOBAL uint* parent, GLOBAL uint* notes) {
    const Joiner joiner = {rule, parent, 0, notes};
    ArcWalk walk = begin_walk(joiner, neighbours, false);
    FOR_EACH(vertex, range) {
        const uwide first = offsets[vertex];
        walk_arcs(&walk, (uint)vertex, first, least_index(first + count, offsets[vertex + 1]), 1);
    }
}

KERNEL void join_arcs(IndexRange range, GLOBAL const uwide* offsets, GLOBAL const uint* neighbours,
                      int symmetric, JoinRule rule, GLOBAL uint* parent, GLOBAL uint* marks,
                      GLOBAL uint* notes, GLOBAL ArcPiece* pieces, GLOBAL uwide* piece_count) {
    GROUP_ARRAY(uint, unfinished, ARC_TURNS * GROUP_SIZE);
    GROUP_ARRAY(uint, unfinished_count, 1);
    if (item_id() == 0) unfinished_count[0] = 0;
    sync_group();

    const Joiner joiner = {rule, parent, marks, notes};
    ArcWalk walk = begin_walk(joiner, neighbours, symmetric);
    FOR_EACH(vertex, range) {
        const uwide first = offsets[vertex];
        const uwide last = offsets[vertex + 1];
        if (first == last) continue;
        const uwide rest = last - first <= SHORT_ROW ? last : first + FIRST_ARCS;
        if (walk_arcs(&walk, (uint)vertex, first, rest, 1) || rest == last) continue;
        if (GROUP_SIZE > 1) unfinished[fetch_add(unfinished_count, 1)] = (uint)vertex;
        const uint further = (uint)((last - first - 1) / PIECE_ARCS);
        if (further == 0) continue;
        const uwide place = fetch_add_wide(piece_count, (uwide)further);
        for (uint k = 0; k < further; ++k) {
            const ArcPiece piece = {(uint)vertex, k + 1};
            pieces[place + k] = piece;
        }
    }
    sync_group();

    for (uint k = item_id() / SMALL_TEAM; k < unfinished_count[0]; k += GROUP_SIZE / SMALL_TEAM) {
        const ArcPiece piece = {unfinished[k], 0};
        walk_in_team(&walk, offsets, piece, SMALL_TEAM);
    }
}

KERNEL void join_pieces(GLOBAL const uwide* offsets, GLOBAL const uint* neighbours, int symmetric,
                        JoinRule rule, GLOBAL uint* parent, GLOBAL uint* marks, GLOBAL uint* notes,
                        GLOBAL const ArcPiece* pieces, GLOBAL const uwide* piece_count) {
    const Joiner joiner = {rule, parent, marks, notes};
    ArcWalk walk = begin_walk(joiner, neighbours, symmetric);
    const int team = (group_id() * GROUP_SIZE + item_id()) / LARGE_TEAM;
    const int teams = group_count() * GROUP_SIZE / LARGE_TEAM;
    for (uwide index = team; index < *piece_count; index += teams) {
        walk_in_team(&walk, offsets, pieces[index], LARGE_TEAM);
    }
}

#endif
