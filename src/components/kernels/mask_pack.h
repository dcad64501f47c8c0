// From cells to words.
#ifndef WHORL_COMPONENTS_KERNELS_MASK_PACK_H
#define WHORL_COMPONENTS_KERNELS_MASK_PACK_H

#include "components/kernels/mask_words.h"

/// A kernel for cells as wide as `type`. It leaves in `runs` how many start in each word. If only
/// equal cells join, it sets `varied` on meeting one above 1: without any, none need be compared.
#define DEFINE_PACK(name, type)                                                                    \
    FUNCTION uint name##_counts(KeyRange range, type cell) {                                       \
        const bool flipped = sizeof(type) >= 4 && (cell >> (8 * sizeof(type) - 1)) != 0;           \
        const type key = flipped ? cell ^ (type)range.flip : cell;                                 \
        return (type)(key - (type)range.low) <= (type)range.span;                                  \
    }                                                                                              \
                                                                                                   \
    KERNEL void name(MaskGrid grid, KeyRange range, GLOBAL const void* cells,                      \
                     GLOBAL MaskWord* words, GLOBAL uint* runs, GLOBAL uint* varied) {             \
        WordPlace place = place_of(grid, (wide)group_id() * TILE_WORDS);                           \
        FOR_SHARE(word, TILE_WORDS, grid.words) {                                                  \
            if (GROUP_SIZE > 1) place = place_of(grid, word);                                      \
            GLOBAL const type* from = (GLOBAL const type*)cells + word * WORD_BITS;                \
            if (GROUP_SIZE == 1) {                                                                 \
                prefetch((GLOBAL const scalar*)from + 256);                                        \
            }                                                                                      \
            const int count = (int)least_wide(grid.cells - word * WORD_BITS, WORD_BITS);           \
            WORD_OF(type) own;                                                                     \
            if (count == WORD_BITS) {                                                              \
                LOAD_WORD(own, from);                                                              \
            } else {                                                                               \
                FOR_BITS(k) own.at[k] = k < count ? from[k] : 0;                                   \
            }                                                                                      \
            const type previous = word > 0 ? from[-1] : 0;                                         \
            uint filled = 0;                                                                       \
            type all = previous;                                                                   \
            TEST_BITS(filled, k, name##_counts(range, own.at[k]));                                 \
            FOR_BITS(k) all |= own.at[k];                                                          \
            filled &= range.empty ? 0 : bits_below(count);                                         \
            uint breaks = ~(filled << 1 | name##_counts(range, previous));                         \
            if (grid.width != 0 && all > 1) {                                                      \
                TEST_BITS(breaks, k, own.at[k] != (k > 0 ? own.at[k - (k > 0)] : previous));       \
                if (glance(varied) == 0) publish(varied, 1);                                       \
            }                                                                                      \
            const MaskWord packed = {filled, filled & (breaks | borders_at(grid, place).first_x)}; \
            words[word] = packed;                                                                  \
            runs[word] = count_ones(packed.starts);                                                \
            place = next_place(grid, place);                                                       \
        }                                                                                          \
    }

DEFINE_PACK(pack_1, uchar)
DEFINE_PACK(pack_2, unsigned short)
DEFINE_PACK(pack_4, uint)
DEFINE_PACK(pack_8, uwide)

#endif
