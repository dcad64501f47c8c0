// Union-find without locks, for any number of items at once.
//
// A parent is never larger than its child, so a tree's root is its smallest vertex and no link can
// close a cycle. Only a root changes trees, and only by compare-and-swap. Any other parent that a
// vertex has ever had is still in its tree, so paths are shortened by plain stores and a stale
// glance does no harm.
#ifndef WHORL_COMPONENTS_KERNELS_FOREST_H
#define WHORL_COMPONENTS_KERNELS_FOREST_H

#include "components/kernels/rules.h"
#include "device/dialect/integers.h"

/// A place on the way to a root.
typedef struct {
    uint vertex;
    uint parent;
} Climber;

FUNCTION Climber climber_at(GLOBAL uint* parent, uint vertex) {
    const Climber climber = {vertex, glance(parent + vertex)};
    return climber;
}

/// One step up from a vertex that is no root.
FUNCTION Climber climb(int find, GLOBAL uint* parent, Climber from) {
    const Climber above = climber_at(parent, from.parent);
    if (find == FIND_PLAIN || above.parent == above.vertex) return above;
    publish(parent + from.vertex, above.parent);
    return find == FIND_HALVE ? climber_at(parent, above.parent) : above;
}

FUNCTION uint root_above(int find, GLOBAL uint* parent, Climber climber) {
    while (climber.parent != climber.vertex) climber = climb(find, parent, climber);
    return climber.vertex;
}

FUNCTION uint find_root(int find, GLOBAL uint* parent, uint vertex) {
    return root_above(find, parent, climber_at(parent, vertex));
}

// The rules for linking give the root that lost its tree, or NO_VERTEX if there was one tree.

/// Asynchronous union-find: finds both roots, and hangs the larger under the smaller.
FUNCTION uint link_roots(int find, GLOBAL uint* parent, Climber a, Climber b) {
    while (a.parent != b.parent) {
        const uint first = root_above(find, parent, a);
        const uint second = root_above(find, parent, b);
        if (first == second) break;
        a.vertex = first > second ? first : second;
        b.vertex = b.parent = first > second ? second : first;
        a.parent = compare_and_swap(parent + a.vertex, a.vertex, b.vertex);
        if (a.parent == a.vertex) return a.vertex;
    }
    return NO_VERTEX;
}

/// Rem's rule: only the side with the larger parent climbs, and the other need not reach its root.
FUNCTION uint link_rem(int find, GLOBAL uint* parent, Climber a, Climber b) {
    while (a.parent != b.parent) {
        if (a.parent < b.parent) {
            const Climber lower = a;
            a = b;
            b = lower;
        }
        if (a.parent != a.vertex) {
            a = climb(find, parent, a);
        } else {
            a.parent = compare_and_swap(parent + a.vertex, a.vertex, b.parent);
            if (a.parent == a.vertex) return a.vertex;
        }
    }
    return NO_VERTEX;
}

/// The rule for those who have no reason to choose.
FUNCTION uint unite(GLOBAL uint* parent, uint a, uint b) {
    return link_roots(FIND_HALVE, parent, climber_at(parent, a), climber_at(parent, b));
}

/// Points a vertex at its root, in a kernel where nothing else changes `parent`. It publishes each
/// step, so that the items on one long path leap over each other.
FUNCTION uint flatten_vertex(GLOBAL uint* parent, uint vertex) {
    uint root = glance(parent + vertex);
    for (uint above = glance(parent + root); above != root; above = glance(parent + root)) {
        root = above;
        publish(parent + vertex, root);
    }
    return root;
}

#endif
