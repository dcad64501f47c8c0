// mask_paint.h's stroke for a CPU with AVX2: a word, of which eight labels take one permutation.
#include <immintrin.h>

enum { STROKE = WORD_BITS };

/// For each pattern of eight bits, how many are set from the lowest through each.
struct RunningCounts {
    constexpr RunningCounts() {
        for (uint bits = 0; bits < 256; ++bits) {
            for (int k = 0; k < 8; ++k) at[bits][k] = __builtin_popcount(bits & ((2U << k) - 1));
        }
    }

    uchar at[256][8]{};
};
static constexpr RunningCounts running_counts;

/// A `blank` cache line that would get only zeros is left alone, and so never fetched.
FUNCTION void paint_stroke(MaskWord word, int /*place*/, const uint* labels, uint* to, bool blank) {
    const __m256i filled = _mm256_set1_epi32(static_cast<int>(word.filled));
    UNROLL for (int place = 0; place < STROKE; place += 8) {
        if (blank && (word.filled >> (place & 16) & 0xFFFF) == 0) continue;
        const uint* first = labels + count_ones(word.starts & bits_below(place + 1));
        const __m256i chosen = _mm256_permutevar8x32_epi32(
            _mm256_loadu_si256(reinterpret_cast<const __m256i*>(first)),
            _mm256_cvtepu8_epi32(_mm_loadu_si64(running_counts.at[word.starts >> place & 0xFE])));
        const __m256i in_sign = _mm256_sllv_epi32(
            filled, _mm256_setr_epi32(31 - place, 30 - place, 29 - place, 28 - place, 27 - place,
                                      26 - place, 25 - place, 24 - place));
        _mm256_storeu_si256(reinterpret_cast<__m256i*>(to + place),
                            _mm256_and_si256(chosen, _mm256_srai_epi32(in_sign, 31)));
    }
}

#define PREPARES_STROKES

/// Sends for the lines that a later stroke will write, since the processor's own prefetcher stops
/// at every 4 KiB. There are `left` words from `word` on.
FUNCTION void prepare_stroke(const MaskWord* word, wide left, const uint* to) {
    constexpr wide ahead = 24;
    if (left <= ahead + 1) return;
    const uint coming = word[ahead].filled;
    const uint* line = to + ahead * WORD_BITS;
    __builtin_prefetch((coming & 0xFFFF) != 0 ? line : to, 1);
    __builtin_prefetch(coming > 0xFFFF ? line + 16 : to, 1);
}
