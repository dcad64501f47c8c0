// Consecutive words that an item works on together: one on a GPU, and a vector of them on a CPU.
//
//   Bits          a uint for each of WORD_LANES words, with a uint's operators; LANE names one
//   words_from    the words from one on. Those outside the mask are empty.
#ifndef WHORL_COMPONENTS_KERNELS_MASK_LANES_H
#define WHORL_COMPONENTS_KERNELS_MASK_LANES_H

#include "components/kernels/mask_words.h"

typedef struct {
    MaskGrid grid;
    GLOBAL const void* cells;
    GLOBAL const MaskWord* words;  ///< with an empty one after the last
    GLOBAL const uint* before;     ///< the runs that start before each word
} PackedMask;

#if defined(WHORL_CUDA) || defined(WHORL_OPENCL)

enum { WORD_LANES = 1 };
typedef uint Bits;
typedef MaskWord MaskWords;
#define LANE(bits, k) (bits)

FUNCTION Bits bits_of(const uint* lanes) { return lanes[0]; }
FUNCTION bool are_none(Bits bits) { return bits == 0; }

/// The one cell at `place` from the first of the words, if it is in them.
FUNCTION Bits cell_at(uint place) { return place < WORD_BITS ? 1U << place : 0; }

FUNCTION MaskWords words_from(PackedMask packed, wide first) {
    const MaskWords none = {0, 0};
    return first < 0 ? none : packed.words[first];
}

/// What is left in `low` after shifting it down by up to 31 places, with `high` above it.
FUNCTION Bits shifted_down(Bits low, Bits high, int places) {
    return (uint)(((uwide)high << WORD_BITS | low) >> places);
}

#else

enum { WORD_LANES = 8 };
using Bits = uint __attribute__((vector_size(WORD_LANES * sizeof(uint))));
/// The lanes, two by two. That halves the loops over bits, whose ends cannot be predicted.
using Pairs = uwide __attribute__((vector_size(sizeof(Bits))));
struct MaskWords {
    Bits filled;
    Bits starts;
};
#define LANE(bits, k) (bits)[k]

FUNCTION Bits bits_of(const uint* lanes) {
    Bits bits;
    __builtin_memcpy(&bits, lanes, sizeof bits);
    return bits;
}

FUNCTION bool are_none(Bits bits) {
    const auto pairs = reinterpret_cast<Pairs>(bits);
    return (pairs[0] | pairs[1] | pairs[2] | pairs[3]) == 0;
}

FUNCTION Bits cell_at(uint place) {
    const Bits in_word = Bits{0, 1, 2, 3, 4, 5, 6, 7} == place / WORD_BITS;
    return in_word & 1U << place % WORD_BITS;
}

FUNCTION MaskWords words_from(PackedMask packed, wide first) {
    MaskWords words{};
    if (first >= 0 && first + WORD_LANES <= packed.grid.words) {
        using Both = uwide __attribute__((vector_size(sizeof(MaskWords)), aligned(4)));
        const Both both = *reinterpret_cast<const Both*>(packed.words + first);
        return {__builtin_convertvector(both, Bits),
                __builtin_convertvector(both >> int{WORD_BITS}, Bits)};
    }
    for (wide k = first < 0 ? -first : 0; k < WORD_LANES && first + k < packed.grid.words; ++k) {
        words.filled[k] = packed.words[first + k].filled;
        words.starts[k] = packed.words[first + k].starts;
    }
    return words;
}

FUNCTION Bits shifted_down(Bits low, Bits high, int places) {
    return low >> places | high << 1 << (WORD_BITS - 1 - places);
}

#endif

#endif
