// mask_paint.h's stroke for a CPU with AVX2: eight labels by one permutation.
#include <immintrin.h>

enum { STROKE = 8 };

FUNCTION void paint_stroke(MaskWord word, int place, const uint* labels, uint* to) {
    constexpr uwide each_byte = 0x0101010101010101;
    constexpr uwide own_bit = 0x8040201008040201;
    // Byte k is 1 if a run starts at the stroke's cell k, from 1 on; the product sums those up.
    const uwide spread = ((word.starts >> place & 0xFEU) * each_byte) & own_bit;
    const uwide steps = ((spread + 0x7F * each_byte) >> 7 & each_byte) * each_byte;
    labels += count_ones(word.starts & bits_below(place + 1));
    const __m256i chosen = _mm256_permutevar8x32_epi32(
        _mm256_loadu_si256(reinterpret_cast<const __m256i*>(labels)),
        _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(static_cast<wide>(steps))));
    const __m256i filled =
        _mm256_sllv_epi32(_mm256_set1_epi32(static_cast<int>(word.filled >> place)),
                          _mm256_setr_epi32(31, 30, 29, 28, 27, 26, 25, 24));
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(to),
                        _mm256_and_si256(chosen, _mm256_srai_epi32(filled, 31)));
}
