// What the host and the graph kernels share.
#ifndef WHORL_COMPONENTS_KERNELS_GRAPH_TYPES_H
#define WHORL_COMPONENTS_KERNELS_GRAPH_TYPES_H

#include "components/kernels/rules.h"

/// Indices from `first` to before `last`. Each group takes GROUP_SIZE * `turns` in a row.
typedef struct {
    unsigned long first;
    unsigned long last;
    int turns;
} IndexRange;

/// What is done with an edge.
enum {
    JOIN_ASYNC,      // link_roots
    JOIN_REM,        // link_rem
    JOIN_ROOTS,      // Shiloach-Vishkin: the larger of last round's roots takes the smaller
    JOIN_LABELS,     // label propagation: the end with the larger label takes the smaller
    JOIN_STAND_INS,  // the same between the vertices that the ends' marks name
    JOIN_ENDS,       // the larger end takes the smaller for its parent
    JOIN_PUSH,       // breadth first: an end whose mark is `level` reaches the other
    JOIN_PULL        // the same, but looked for from the vertices not yet reached
};

typedef struct {
    int join;
    int find;
    unsigned int level;
} JoinRule;

/// The words by which one pass tells the next ones, and the host, what it found.
enum {
    NOTE_GIANT,        // a vertex of the component to skip, or NO_VERTEX
    NOTE_CHANGES,      // 0 if a round changed nothing; after a level, the vertices that it reached
    NOTE_FULL_BLOCKS,  // of the sieve's summary
    NOTES
};

enum {
    VOTERS = 256,
    PIECE_ARCS = 512,  // so many of a vertex's arcs are shared out at a time
    ARC_TURNS = 7,     // the most vertices for an item of a GPU
    SUMMARY_WORDS = 8192
};

typedef struct {
    unsigned int vertex;
    unsigned int number;
} ArcPiece;

/// Some insertions or queries of one batch, for one group.
typedef struct {
    unsigned long first;
    unsigned int count;
    unsigned int batch;
    unsigned int after;  // so many tasks must have ended before this one takes effect
    int asks;
} BatchTask;

enum {
    CPU_TASK_EDGES = 1024,  // a GPU's task has one for each item
    TASKS_TAKEN = 0,
    TASKS_ENDED = 64,  // in a cache line of its own
    TASK_COUNTERS = 128
};

#endif
