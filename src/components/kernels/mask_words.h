// Finding one's way in the words of a mask.
#ifndef WHORL_COMPONENTS_KERNELS_MASK_WORDS_H
#define WHORL_COMPONENTS_KERNELS_MASK_WORDS_H

#include "components/kernels/mask_layout.h"
#include "device/dialect/integers.h"

// A GPU loads 16 bytes at once, and keeps an array in registers only if its loops are unrolled.
// A CPU makes vectors of them only if they are not.
#if defined(WHORL_CUDA) || defined(WHORL_OPENCL)
#define FOR_BITS(k) UNROLL for (int k = 0; k < WORD_BITS; ++k)
#define LOAD_WORD(word, from)                                                      \
    UNROLL for (uint q = 0; q < sizeof(word) / sizeof(Quad); ++q)(word).quads[q] = \
        ((GLOBAL const Quad*)(from))[q]
#else
#define FOR_BITS(k) NO_UNROLL for (int k = 0; k < WORD_BITS; ++k)
// As one vector: after a copy in narrower pieces, the next load would stall.
#define LOAD_WORD(word, from)                                                       \
    do {                                                                            \
        typedef uchar Whole __attribute__((vector_size(sizeof(word)), aligned(1))); \
        *(Whole*)(word).at = *(const Whole*)(from);                                 \
    } while (0)
#endif

/// Sets bit k of `bits` to a test of k, for each k.
#if defined(__SSE2__) && !defined(WHORL_CUDA) && !defined(WHORL_OPENCL)
#include <emmintrin.h>
#define TEST_BITS(bits, k, test)                                  \
    do {                                                          \
        union {                                                   \
            uchar at[WORD_BITS];                                  \
            __m128i halves[2];                                    \
        } passed;                                                 \
        FOR_BITS(k) passed.at[k] = (test) ? 0xFF : 0;             \
        (bits) = (uint)_mm_movemask_epi8(passed.halves[0]) |      \
                 (uint)_mm_movemask_epi8(passed.halves[1]) << 16; \
    } while (0)
#else
#define TEST_BITS(bits, k, test)                  \
    do {                                          \
        (bits) = 0;                               \
        FOR_BITS(k)(bits) |= (uint)(test) << (k); \
    } while (0)
#endif

typedef struct __attribute__((aligned(16))) {
    uint at[4];
} Quad;

/// An item's own copy of the values that make one word.
#define WORD_OF(type)                                        \
    union {                                                  \
        type at[WORD_BITS];                                  \
        Quad quads[WORD_BITS * sizeof(type) / sizeof(Quad)]; \
    }

FUNCTION wide least_wide(wide a, wide b) { return a < b ? a : b; }

/// An item's share of `count` things, of which each group takes `per_group`.
#define FOR_SHARE(index, per_group, count)                                      \
    for (wide index = (wide)group_id() * (per_group) + item_id(),               \
              past = least_wide(((wide)group_id() + 1) * (per_group), (count)); \
         index < past; index += GROUP_SIZE)

/// `place` may be up to 32.
FUNCTION uint bits_below(int place) { return (uint)(((uwide)1 << place) - 1); }
FUNCTION uint lowest_bit(uint bits) { return bits & (0U - bits); }
FUNCTION uint bits_through(uint bit) { return bit | (bit - 1); }

/// The last run that starts at or before the cell of `bit`, if `before` start before its word.
FUNCTION uint run_at(uint before, uint starts, uint bit) {
    return before + count_ones(starts & bits_through(bit)) - 1;
}

/// The cells of a word that their run goes on from, within the word.
FUNCTION uint continued(MaskWord word) { return (word.filled & ~word.starts) >> 1; }

/// The cells of a word that are first or last along an axis.
typedef struct {
    uint first_x;
    uint last_x;
    uint first_y;
    uint last_y;
} Borders;

/// Where the first cell of a word lies in its plane.
typedef struct {
    wide x;
    wide y;
} WordPlace;

FUNCTION WordPlace place_of(MaskGrid grid, wide word) {
    const uwide cell = (uwide)word * WORD_BITS;
    const WordPlace place = {(wide)(cell % (uwide)grid.nx),
                             (wide)(cell / (uwide)grid.nx % (uwide)grid.ny)};
    return place;
}

/// That of the next word, without dividing.
FUNCTION WordPlace next_place(MaskGrid grid, WordPlace place) {
    for (place.x += WORD_BITS; place.x >= grid.nx; place.x -= grid.nx) {
        place.y = place.y == grid.ny - 1 ? 0 : place.y + 1;
    }
    return place;
}

FUNCTION Borders borders_at(MaskGrid grid, WordPlace place) {
    Borders borders = {0, 0, 0, 0};
    wide y = place.y;
    if (place.x > 0 && place.x + WORD_BITS < grid.nx && y > 0 && y < grid.ny - 1) return borders;
    for (wide begin = -place.x; begin < WORD_BITS; begin += grid.nx) {
        const wide end = begin + grid.nx;
        const uint in_row =
            bits_below((int)least_wide(end, WORD_BITS)) & ~bits_below(begin > 0 ? (int)begin : 0);
        if (begin >= 0) borders.first_x |= 1U << begin;
        if (end <= WORD_BITS) borders.last_x |= 1U << (end - 1);
        if (y == 0) borders.first_y |= in_row;
        if (y == grid.ny - 1) borders.last_y |= in_row;
        y = y == grid.ny - 1 ? 0 : y + 1;
    }
    return borders;
}

FUNCTION bool equal_cells(MaskGrid grid, GLOBAL const void* cells, wide a, wide b) {
#define EQUAL_AS(type) (((GLOBAL const type*)cells)[a] == ((GLOBAL const type*)cells)[b])
    if (grid.width == 1) return EQUAL_AS(uchar);
    if (grid.width == 2) return EQUAL_AS(unsigned short);
    return grid.width == 4 ? EQUAL_AS(uint) : EQUAL_AS(uwide);
#undef EQUAL_AS
}

#endif
