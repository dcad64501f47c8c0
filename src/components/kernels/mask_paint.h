// From the forest to labels. A tree's root is its first run, so counting the roots
// numbers the components in the order of their first cells.
#ifndef WHORL_COMPONENTS_KERNELS_MASK_PAINT_H
#define WHORL_COMPONENTS_KERNELS_MASK_PAINT_H

#include "components/kernels/forest.h"
#include "components/kernels/mask_words.h"

/// Leaves a bit for each run that is a root, and their count for each word of such bits. `parent`
/// has room for whole words.
KERNEL void mark_roots(wide runs, GLOBAL const uint* parent, GLOBAL uint* roots,
                       GLOBAL uint* counts) {
    FOR_SHARE(word, TILE_WORDS, (runs + WORD_BITS - 1) / WORD_BITS) {
        const uint first = (uint)word * WORD_BITS;
        WORD_OF(uint) own;
        LOAD_WORD(own, parent + first);
        uint bits = 0;
        TEST_BITS(bits, k, own.at[k] == first + k);
        bits &= bits_below((int)least_wide(runs - first, WORD_BITS));
        roots[word] = bits;
        counts[word] = count_ones(bits);
    }
}

/// For a lone thread, in place of that: a parent comes before its child, so one pass turns all of
/// them into labels. It leaves the roots' count.
KERNEL void number_runs(wide runs, GLOBAL uint* parent, GLOBAL uint* count) {
    uint roots = 0;
    for (wide run = 0; run < runs; ++run) {
        const uint above = parent[run];
        const uint is_root = above == run;
        roots += is_root;
        const uint inherited = parent[above];
        parent[run] = inherited ^ ((inherited ^ roots) & (0U - is_root));
    }
    *count = roots;
}

/// From 0.
FUNCTION uint number_of_root(GLOBAL const uint* roots, GLOBAL const uint* roots_before, uint root) {
    const uint word = root / WORD_BITS;
    return run_at(roots_before[word], roots[word], 1U << root % WORD_BITS);
}

FUNCTION uint label_of_run(GLOBAL uint* parent, GLOBAL const uint* roots,
                           GLOBAL const uint* roots_before, uint run) {
    const uint above = glance(parent + run);
    // A CPU comes to the runs in order and leaves each flat, so it never has to guess a branch.
    const uint root = find_root(FIND_PLAIN, parent, glance(parent + above));
    if (GROUP_SIZE == 1 || root != above) publish(parent + run, root);
    return number_of_root(roots, roots_before, root) + 1;
}

/// The label of the cell at `place` in a word. `labels` begins with the last run before the word.
FUNCTION uint label_of_cell(MaskWord word, int place, LOCAL const uint* labels) {
    const uint label = labels[count_ones(word.starts & bits_below(place + 1))];
    return label & (0U - (word.filled >> place & 1));
}

#if defined(__AVX2__) && !defined(WHORL_OPENCL)
#include "components/kernels/mask_paint_cpu.h"
#else
enum { STROKE = 4 };

/// Writes the labels of STROKE cells from `place` on.
FUNCTION void paint_stroke(MaskWord word, int place, LOCAL const uint* labels, GLOBAL uint* to,
                           bool blank) {
    if (GROUP_SIZE == 1 && blank && word.filled == 0) return;
    Quad quad;
    UNROLL for (int k = 0; k < STROKE; ++k) quad.at[k] = label_of_cell(word, place + k, labels);
    *(GLOBAL Quad*)to = quad;
}
#endif

/// The items first share out the tile's runs and then its cells, so that all accesses coalesce.
/// `blank` is whether `labels` holds only zeros, and `numbered` whether `number_runs` has run.
KERNEL void paint_labels(MaskGrid grid, GLOBAL const MaskWord* words, GLOBAL const uint* before,
                         GLOBAL uint* parent, GLOBAL const uint* roots,
                         GLOBAL const uint* roots_before, GLOBAL uint* labels, int blank,
                         int numbered) {
    // From the last run before the tile on. A stroke may read past the end.
    GROUP_ARRAY(uint, of_runs, TILE_WORDS * WORD_BITS + STROKE);
    const wide first = (wide)group_id() * TILE_WORDS;
    const int count = (int)least_wide(grid.cells - first * WORD_BITS, TILE_WORDS * WORD_BITS);
    words += first;
    before += first;
    labels += first * WORD_BITS;
    const int last = (count - 1) / WORD_BITS;
    const uint earlier = before[0];
    const int runs = (int)(before[last] - earlier) + count_ones(words[last].starts);
    if (GROUP_SIZE == 1 && numbered) {
        of_runs[0] = earlier > 0 ? parent[earlier - 1] : 0;
        for (wide k = 0; k < runs; ++k) of_runs[k + 1] = parent[earlier + k];
    } else {
        for (int k = item_id(); k <= runs; k += GROUP_SIZE) {
            of_runs[k] =
                earlier + k > 0 ? label_of_run(parent, roots, roots_before, earlier + k - 1) : 0;
        }
    }
    sync_group();
    const uint whole = count - count % STROKE;
    for (uint cell = item_id() * STROKE; cell < whole; cell += GROUP_SIZE * STROKE) {
        const uint word = cell / WORD_BITS;
#ifdef PREPARES_STROKES
        prepare_stroke(words + word, grid.words - first - word, labels + cell);
#endif
        paint_stroke(words[word], (int)(cell % WORD_BITS), of_runs + (before[word] - earlier),
                     labels + cell, blank != 0);
    }
    for (int cell = (int)whole + item_id(); cell < count; cell += GROUP_SIZE) {
        labels[cell] =
            label_of_cell(words[last], cell % WORD_BITS, of_runs + (before[last] - earlier));
    }
}

#endif
