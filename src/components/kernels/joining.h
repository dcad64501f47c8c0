// What every pass over a graph is made of: a range of indices, and a rule for each edge.
#ifndef WHORL_COMPONENTS_KERNELS_JOINING_H
#define WHORL_COMPONENTS_KERNELS_JOINING_H

#include "components/kernels/forest.h"
#include "components/kernels/graph_types.h"

FUNCTION uwide least_index(uwide a, uwide b) { return a < b ? a : b; }

FUNCTION uwide group_start(IndexRange range, int group) {
    return least_index(range.first + (uwide)group * GROUP_SIZE * range.turns, range.last);
}

/// Runs a statement for every `step`-th of this item's indices, which end before INDEX_end.
#define FOR_EVERY(step, index, range)                              \
    for (uwide index = group_start(range, group_id()) + item_id(), \
               index##_end = group_start(range, group_id() + 1);   \
         index < index##_end; index += (uwide)(step)*GROUP_SIZE)
#define FOR_EACH(index, range) FOR_EVERY(1, index, range)

typedef struct __attribute__((aligned(8))) {
    uint from;
    uint to;
} Ends;

/// An edge list is an array of vertices, two for each edge.
FUNCTION Ends edge_at(GLOBAL const uint* ends, uwide index) {
    return ((GLOBAL const Ends*)ends)[index];
}

/// What a rule works on. `marks` has a word for each vertex, if the rule needs it.
typedef struct {
    JoinRule rule;
    GLOBAL uint* parent;
    GLOBAL uint* marks;
    GLOBAL uint* notes;
} Joiner;

FUNCTION bool is_union_find(JoinRule rule) { return rule.join <= JOIN_REM; }
FUNCTION bool is_search(JoinRule rule) { return rule.join >= JOIN_PUSH; }

FUNCTION uint link_by(JoinRule rule, GLOBAL uint* parent, uint a, uint b) {
    const Climber first = climber_at(parent, a);
    const Climber second = climber_at(parent, b);
    return rule.join == JOIN_ASYNC ? link_roots(rule.find, parent, first, second)
                                   : link_rem(rule.find, parent, first, second);
}

/// Looks first: many items would queue at the same word for nothing.
FUNCTION void lower_parent(Joiner joiner, uint vertex, uint value) {
    if (glance(joiner.parent + vertex) > value) fetch_min(joiner.parent + vertex, value);
    if (glance(joiner.notes + NOTE_CHANGES) == 0) publish(joiner.notes + NOTE_CHANGES, 1);
}

FUNCTION void reach_across(Joiner joiner, uint a, uint b) {
    const uint level = joiner.rule.level;
    const uint mark_a = glance(joiner.marks + a);
    const uint mark_b = glance(joiner.marks + b);
    if (mark_a + mark_b != level || (mark_a != 0 && mark_b != 0)) return;
    if (compare_and_swap(joiner.marks + (mark_a == 0 ? a : b), 0, level + 1) == 0) {
        fetch_add(joiner.notes + NOTE_CHANGES, 1);
    }
}

FUNCTION uint stand_in(Joiner joiner, uint vertex) {
    return joiner.rule.join == JOIN_STAND_INS ? joiner.marks[vertex] : vertex;
}

FUNCTION void join_labels(Joiner joiner, uint a, uint b) {
    const bool by_ends = joiner.rule.join == JOIN_ENDS;
    const uint label_a = by_ends ? a : glance(joiner.parent + a);
    const uint label_b = by_ends ? b : glance(joiner.parent + b);
    if (label_a == label_b) return;
    const bool by_roots = joiner.rule.join == JOIN_ROOTS;
    if (label_a > label_b) {
        lower_parent(joiner, by_roots ? label_a : a, label_b);
    } else {
        lower_parent(joiner, by_roots ? label_b : b, label_a);
    }
}

FUNCTION void join(Joiner joiner, uint a, uint b) {
    if (is_union_find(joiner.rule)) {
        link_by(joiner.rule, joiner.parent, a, b);
    } else if (is_search(joiner.rule)) {
        reach_across(joiner, a, b);
    } else {
        join_labels(joiner, stand_in(joiner, a), stand_in(joiner, b));
    }
}

#endif
