// The passes over an edge list.
#ifndef WHORL_COMPONENTS_KERNELS_GRAPH_EDGES_H
#define WHORL_COMPONENTS_KERNELS_GRAPH_EDGES_H

#include "components/kernels/joining.h"

KERNEL void join_edges(IndexRange range, GLOBAL const uint* ends, JoinRule rule,
                       GLOBAL uint* parent, GLOBAL uint* marks, GLOBAL uint* notes) {
    const Joiner joiner = {rule, parent, marks, notes};
    FOR_EACH(index, range) {
        const Ends edge = edge_at(ends, index);
        join(joiner, edge.from, edge.to);
    }
}

/// Links the edges, and flags those that joined two trees.
KERNEL void span_edges(IndexRange range, GLOBAL const uint* ends, GLOBAL uint* parent,
                       GLOBAL uchar* spans) {
    FOR_EACH(index, range) {
        const Ends edge = edge_at(ends, index);
        spans[index] = unite(parent, edge.from, edge.to) != NO_VERTEX;
    }
}

#endif
