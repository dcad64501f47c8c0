// Batches of insertions and queries, completed in order within one launch.
//
// Groups take the tasks in order, and a task waits only for earlier ones. Those are in the hands of
// groups that are running, so no device needs to run all the groups at once. Before it waits, a
// task climbs from its vertices to their roots so far, which changes no component.
#include "components/kernels/joining.h"

enum { HELD_EDGES = GROUP_SIZE == 1 ? CPU_TASK_EDGES : 1 };

/// A glance may be stale, and take for a root what is one no longer.
FUNCTION uint certain_root(int find, GLOBAL uint* parent, uint vertex) {
    for (;;) {
        const uint root = find_root(find, parent, vertex);
        vertex = compare_and_swap(parent + root, root, root);
        if (vertex == root) return root;
    }
}

FUNCTION bool are_connected(int find, GLOBAL uint* parent, Ends pair) {
    return pair.from == pair.to ||
           certain_root(find, parent, pair.from) == certain_root(find, parent, pair.to);
}

/// Counts the insertions of each batch that join two components in `merges`.
KERNEL void run_batches(GLOBAL const BatchTask* tasks, uint task_count,
                        GLOBAL const uint* insertions, GLOBAL const uint* queries, JoinRule rule,
                        GLOBAL uint* parent, GLOBAL uint* merges, GLOBAL uchar* answers,
                        GLOBAL uint* counters) {
    GROUP_ARRAY(uint, taken, 1);
    if (item_id() == 0) taken[0] = fetch_add(counters + TASKS_TAKEN, 1);
    sync_group();
    // NOLINTBEGIN(clang-analyzer-core.UndefinedBinaryOperatorResult): it sees only one item
    while (taken[0] < task_count) {
        const BatchTask task = tasks[taken[0]];
        Ends roots[HELD_EDGES];
        for (uint k = item_id(); k < task.count; k += GROUP_SIZE) {
            const Ends edge = edge_at(task.asks ? queries : insertions, task.first + k);
            const Ends found = {find_root(rule.find, parent, edge.from),
                                find_root(rule.find, parent, edge.to)};
            roots[k % HELD_EDGES] = found;
        }
        if (item_id() == 0) await_count(counters + TASKS_ENDED, task.after);
        sync_group();

        uint merged = 0;
        for (uint k = item_id(); k < task.count; k += GROUP_SIZE) {
            const Ends pair = roots[k % HELD_EDGES];
            if (task.asks) {
                answers[task.first + k] = are_connected(rule.find, parent, pair);
            } else if (pair.from != pair.to) {
                merged += link_by(rule, parent, pair.from, pair.to) != NO_VERTEX;
            }
        }
        sync_group();
        if (item_id() == 0) {
            raise_count(counters + TASKS_ENDED);
            taken[0] = fetch_add(counters + TASKS_TAKEN, 1);
        }
        if (merged != 0) fetch_add(merges + task.batch, merged);
        sync_group();
    }
    // NOLINTEND(clang-analyzer-core.UndefinedBinaryOperatorResult)
}
