// The passes over a graph's vertices.
#ifndef WHORL_COMPONENTS_KERNELS_GRAPH_VERTICES_H
#define WHORL_COMPONENTS_KERNELS_GRAPH_VERTICES_H

#include "components/kernels/joining.h"

/// Makes each vertex a tree of its own.
KERNEL void plant_vertices(IndexRange range, GLOBAL uint* parent, GLOBAL uint* notes) {
    if (group_id() == 0 && item_id() == 0) notes[NOTE_GIANT] = NO_VERTEX;
    FOR_EACH(vertex, range) parent[vertex] = (uint)vertex;
}

/// Like flatten_vertex, but for four vertices at a time, so that their loads overlap.
KERNEL void flatten_vertices(IndexRange range, GLOBAL uint* parent) {
    enum { WAYS = 4 };
    FOR_EVERY(WAYS, first, range) {
        uint vertex[WAYS];
        uint root[WAYS];
        UNROLL for (int k = 0; k < WAYS; ++k) {
            vertex[k] = (uint)(first + k * GROUP_SIZE < first_end ? first + k * GROUP_SIZE : first);
            root[k] = glance(parent + vertex[k]);
        }
        for (bool climbing = true; climbing;) {
            uint above[WAYS];
            UNROLL for (int k = 0; k < WAYS; ++k) above[k] = glance(parent + root[k]);
            climbing = false;
            UNROLL for (int k = 0; k < WAYS; ++k) {
                if (above[k] == root[k]) continue;
                publish(parent + vertex[k], root[k] = above[k]);
                climbing = true;
            }
        }
    }
}

/// Notes the commonest root of some of the `ends` as the giant, if it has `quorum` votes. A vertex
/// is among a graph's ends once for each of its edges, so this is the tree that has most of those.
KERNEL void elect_giant(GLOBAL const uint* ends, uwide count, uint quorum,
                        GLOBAL const uint* parent, GLOBAL uint* notes) {
    GROUP_ARRAY(uint, choice, VOTERS);
    GROUP_ARRAY(uint, best, 1);  // votes * VOTERS + voter
    if (item_id() == 0) best[0] = 0;
    for (int voter = item_id(); voter < VOTERS; voter += GROUP_SIZE) {
        const uwide golden_ratio = 0x9E3779B97F4A7C15UL;
        uint root = ends[((uwide)(voter + 1) * golden_ratio >> 16) % count];
        // A tree may be as deep as a path is long, and any ancestor will do for a guess.
        for (int step = 0; step < 64 && parent[root] != root; ++step) root = parent[root];
        choice[voter] = root;
    }
    sync_group();
    for (int voter = item_id(); voter < VOTERS; voter += GROUP_SIZE) {
        uint votes = 0;
        for (int other = 0; other < VOTERS; ++other) votes += choice[other] == choice[voter];
        fetch_max(best, votes * VOTERS + voter);
    }
    sync_group();
    if (item_id() == 0) {
        notes[NOTE_GIANT] = best[0] / VOTERS >= quorum ? choice[best[0] % VOTERS] : NO_VERTEX;
    }
}

/// Marks each vertex with its label.
KERNEL void name_stand_ins(IndexRange range, GLOBAL const uint* parent, GLOBAL uint* marks) {
    FOR_EACH(vertex, range) marks[vertex] = parent[vertex];
}

KERNEL void begin_search(IndexRange range, GLOBAL const uint* notes, GLOBAL uint* marks) {
    FOR_EACH(vertex, range) marks[vertex] = vertex == notes[NOTE_GIANT];
}

/// Links the vertices that a search has reached to the one where it began.
KERNEL void end_search(IndexRange range, GLOBAL const uint* notes, GLOBAL const uint* marks,
                       GLOBAL uint* parent) {
    FOR_EACH(vertex, range) {
        if (marks[vertex] != 0) unite(parent, (uint)vertex, notes[NOTE_GIANT]);
    }
}

#endif
