// The components' sizes, from a forest that painting has left flat.
#ifndef WHORL_COMPONENTS_KERNELS_MASK_SIZES_H
#define WHORL_COMPONENTS_KERNELS_MASK_SIZES_H

#include "components/kernels/mask_paint.h"

/// The part of a run that lies in one word.
typedef struct {
    uint begins;  ///< of this part and the word's later ones
    uint ends;
    uint run;
} RunPart;

FUNCTION RunPart first_part(MaskWord word, uint before) {
    const uint carried = word.filled & ~word.starts & 1;
    const RunPart part = {word.starts | carried, word.filled & ~continued(word), before - carried};
    return part;
}

FUNCTION RunPart next_part(RunPart part) {
    const RunPart next = {part.begins & (part.begins - 1), part.ends & (part.ends - 1),
                          part.run + 1};
    return next;
}

/// Its length, or 0 unless it `counts`.
FUNCTION uint cells_of(RunPart part, bool counts) {
    return (lowest_one(part.ends) - lowest_one(part.begins) + 1) & (0U - counts);
}

#define FOR_PARTS(part, word)                                                  \
    for (RunPart part = first_part(words[word], before[word]); part.ends != 0; \
         part = next_part(part))

/// For a lone thread, after `number_runs`.
KERNEL void add_numbered_sizes(wide count, GLOBAL const MaskWord* words, GLOBAL const uint* before,
                               GLOBAL const uint* labels, GLOBAL uwide* sizes) {
    for (wide word = 0; word < count; ++word) {
        FOR_PARTS(part, word) sizes[labels[part.run] - 1] += cells_of(part, true);
    }
}

/// For a CPU, where atomics are dear: a thread adds up, within its slab, the components that begin
/// there.
KERNEL void add_own_sizes(MaskGrid grid, wide slab_words, GLOBAL const MaskWord* words,
                          GLOBAL const uint* before, GLOBAL const uint* parent,
                          GLOBAL const uint* roots, GLOBAL const uint* roots_before,
                          GLOBAL uwide* sizes) {
    const uint first_own = before[group_id() * slab_words];
    uint some_own = NO_VERTEX;
    FOR_SHARE(word, slab_words, grid.words) {
        FOR_PARTS(part, word) {
            const uint root = parent[part.run];
            // Without a branch: for another slab's root, one of this slab's gains nothing.
            some_own ^= (some_own ^ root) & (0U - (root >= first_own));
            if (some_own == NO_VERTEX) continue;
            sizes[number_of_root(roots, roots_before, some_own)] +=
                cells_of(part, root >= first_own);
        }
    }
}

/// An item gathers cells for so many roots, and adds them to `sizes` when another needs the place.
enum { TALLIES = GROUP_SIZE == 1 ? 4096 : 1 };

typedef struct {
    uint root;
    uwide cells;
} Tally;

FUNCTION void hand_in(Tally tally, GLOBAL const uint* roots, GLOBAL const uint* roots_before,
                      GLOBAL uwide* sizes) {
    if (tally.cells == 0) return;
    fetch_add_wide(sizes + number_of_root(roots, roots_before, tally.root), tally.cells);
}

/// Adds all sizes, or those that `add_own_sizes` has left.
KERNEL void add_sizes(MaskGrid grid, wide slab_words, GLOBAL const MaskWord* words,
                      GLOBAL const uint* before, GLOBAL const uint* parent,
                      GLOBAL const uint* roots, GLOBAL const uint* roots_before,
                      GLOBAL uwide* sizes, int after_own) {
    const uint first_own = after_own ? before[group_id() * slab_words] : NO_VERTEX;
    if (first_own == 0) return;
    const Tally none = {0, 0};
    Tally tallies[TALLIES];
    for (int k = 0; k < TALLIES; ++k) tallies[k] = none;
    FOR_SHARE(word, slab_words, grid.words) {
        FOR_PARTS(part, word) {
            const uint root = parent[part.run];
            Tally* tally = tallies + root % TALLIES;
            if (((tally->root ^ root) & (0U - (root < first_own))) != 0) {
                hand_in(*tally, roots, roots_before, sizes);
                tally->root = root;
                tally->cells = 0;
            }
            tally->cells += cells_of(part, root < first_own);
        }
    }
    for (int k = 0; k < TALLIES; ++k) hand_in(tallies[k], roots, roots_before, sizes);
}

#endif
