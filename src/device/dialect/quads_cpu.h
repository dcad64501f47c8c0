// quads.h for the CPU. Whole Quads are loaded and then transposed, which takes a third of the time
// of the processor's own gathers.
using bits = mask;

FUNCTION bits as_bits(real value) { return reinterpret_cast<bits>(value); }
FUNCTION real as_real(bits value) { return reinterpret_cast<real>(value); }

using OneQuad [[gnu::vector_size(sizeof(Quad)), gnu::aligned(sizeof(double))]] = double;

FUNCTION OneQuad& quad_at(double* address) { return *reinterpret_cast<OneQuad*>(address); }
FUNCTION const OneQuad& quad_at(const double* address) {
    return *reinterpret_cast<const OneQuad*>(address);
}

FUNCTION void copy_quad(Quad* to, const Quad* from) { *to = *from; }

/// One that `streams` is aligned to its size, and the other half of its line comes next to it.
FUNCTION void put_quad(Quad* to, const Quad& quad, [[maybe_unused]] bool streams) {
#ifdef __AVX2__
    if (streams) return _mm256_stream_pd(&to->x, quad_at(&quad.x));
#endif
    *to = quad;
}

/// The Quads of all lanes as they lie in memory, one after another.
union PackedQuads {
    real vectors[4];
    OneQuad quads[LANES];
};

#if LANES == 8

FUNCTION Quads transposed(real a, real b, real c, real d) {
    const real xy_low = __builtin_shufflevector(a, b, 0, 4, 8, 12, 1, 5, 9, 13);
    const real zw_low = __builtin_shufflevector(a, b, 2, 6, 10, 14, 3, 7, 11, 15);
    const real xy_high = __builtin_shufflevector(c, d, 0, 4, 8, 12, 1, 5, 9, 13);
    const real zw_high = __builtin_shufflevector(c, d, 2, 6, 10, 14, 3, 7, 11, 15);
    return {{__builtin_shufflevector(xy_low, xy_high, 0, 1, 2, 3, 8, 9, 10, 11),
             __builtin_shufflevector(xy_low, xy_high, 4, 5, 6, 7, 12, 13, 14, 15),
             __builtin_shufflevector(zw_low, zw_high, 0, 1, 2, 3, 8, 9, 10, 11)},
            __builtin_shufflevector(zw_low, zw_high, 4, 5, 6, 7, 12, 13, 14, 15)};
}

FUNCTION PackedQuads packed(Quads q) {
    const real xy_low = __builtin_shufflevector(q.xyz.x, q.xyz.y, 0, 1, 2, 3, 8, 9, 10, 11);
    const real xy_high = __builtin_shufflevector(q.xyz.x, q.xyz.y, 4, 5, 6, 7, 12, 13, 14, 15);
    const real zw_low = __builtin_shufflevector(q.xyz.z, q.w, 0, 1, 2, 3, 8, 9, 10, 11);
    const real zw_high = __builtin_shufflevector(q.xyz.z, q.w, 4, 5, 6, 7, 12, 13, 14, 15);
    return {{__builtin_shufflevector(xy_low, zw_low, 0, 4, 8, 12, 1, 5, 9, 13),
             __builtin_shufflevector(xy_low, zw_low, 2, 6, 10, 14, 3, 7, 11, 15),
             __builtin_shufflevector(xy_high, zw_high, 0, 4, 8, 12, 1, 5, 9, 13),
             __builtin_shufflevector(xy_high, zw_high, 2, 6, 10, 14, 3, 7, 11, 15)}};
}

#elif LANES == 4

FUNCTION Quads transposed(real a, real b, real c, real d) {
    const real xz_low = __builtin_shufflevector(a, b, 0, 4, 2, 6);
    const real yw_low = __builtin_shufflevector(a, b, 1, 5, 3, 7);
    const real xz_high = __builtin_shufflevector(c, d, 0, 4, 2, 6);
    const real yw_high = __builtin_shufflevector(c, d, 1, 5, 3, 7);
    return {{__builtin_shufflevector(xz_low, xz_high, 0, 1, 4, 5),
             __builtin_shufflevector(yw_low, yw_high, 0, 1, 4, 5),
             __builtin_shufflevector(xz_low, xz_high, 2, 3, 6, 7)},
            __builtin_shufflevector(yw_low, yw_high, 2, 3, 6, 7)};
}

FUNCTION PackedQuads packed(Quads q) {
    const Quads rows = transposed(q.xyz.x, q.xyz.y, q.xyz.z, q.w);
    return {{rows.xyz.x, rows.xyz.y, rows.xyz.z, rows.w}};
}

#else

FUNCTION Quads transposed(real a, real b, real c, real d) {
    return {{real{a[0], c[0]}, real{a[1], c[1]}, real{b[0], d[0]}}, real{b[1], d[1]}};
}

FUNCTION PackedQuads packed(Quads q) {
    return {{real{q.xyz.x[0], q.xyz.y[0]}, real{q.xyz.z[0], q.w[0]}, real{q.xyz.x[1], q.xyz.y[1]},
             real{q.xyz.z[1], q.w[1]}}};
}

#endif

FUNCTION Quads load_quads(const Quad* from) {
    const double* values = &from->x;
    return transposed(load(values), load(values + LANES), load(values + 2 * LANES),
                      load(values + 3 * LANES));
}

/// `to` is aligned to a vector. If it `streams`, it bypasses the caches.
FUNCTION void store_quads(Quad* to, Quads quads, bool streams) {
    const PackedQuads values = packed(quads);
    UNROLL for (int n = 0; n < 4; ++n) {
        if (streams) {
            stream(&to->x + n * LANES, values.vectors[n]);
        } else {
            store(&to->x + n * LANES, values.vectors[n]);
        }
    }
}

/// The four doubles at `address_of(k)` for each lane k.
template <class AddressOf>
FUNCTION Quads gather_quads(AddressOf address_of) {
#if LANES == 8
    // Paired like this, they are transposed by shuffles that need no table.
    const auto pair = [&](int k) -> real {
        return _mm512_mask_broadcast_f64x4(_mm512_castpd256_pd512(quad_at(address_of(k))), 0xf0,
                                           quad_at(address_of(k + 2)));
    };
    const real a = pair(0);
    const real b = pair(1);
    const real c = pair(4);
    const real d = pair(5);
    const real xz_low = __builtin_shufflevector(a, b, 0, 8, 2, 10, 4, 12, 6, 14);
    const real yw_low = __builtin_shufflevector(a, b, 1, 9, 3, 11, 5, 13, 7, 15);
    const real xz_high = __builtin_shufflevector(c, d, 0, 8, 2, 10, 4, 12, 6, 14);
    const real yw_high = __builtin_shufflevector(c, d, 1, 9, 3, 11, 5, 13, 7, 15);
    return {{__builtin_shufflevector(xz_low, xz_high, 0, 1, 4, 5, 8, 9, 12, 13),
             __builtin_shufflevector(yw_low, yw_high, 0, 1, 4, 5, 8, 9, 12, 13),
             __builtin_shufflevector(xz_low, xz_high, 2, 3, 6, 7, 10, 11, 14, 15)},
            __builtin_shufflevector(yw_low, yw_high, 2, 3, 6, 7, 10, 11, 14, 15)};
#else
    const auto part = [&](int n) { return load(address_of(n * LANES / 4) + n * LANES % 4); };
    return transposed(part(0), part(1), part(2), part(3));
#endif
}

FUNCTION uint lane_flags(mask condition) {
#if LANES == 8
    return _mm512_movepi64_mask(reinterpret_cast<__m512i>(condition));
#elif LANES == 4
    return _mm256_movemask_pd(as_real(condition));
#else
    return (condition[0] & 1) | (condition[1] & 2);
#endif
}

/// Bit k is the lowest of word k.
FUNCTION uint lowest_bits(const uint* words) {
#if LANES == 8
    return _mm256_test_epi32_mask(_mm256_loadu_epi32(words), _mm256_set1_epi32(1));
#elif LANES == 4
    const __m128i all = _mm_loadu_si128(reinterpret_cast<const __m128i*>(words));
    return _mm_movemask_ps(_mm_castsi128_ps(_mm_slli_epi32(all, 31)));
#else
    return (words[0] & 1) | (words[1] & 1) << 1;
#endif
}

/// Of the words whose bits are set in `flags`. The others are not written.
FUNCTION void flip_lowest_bits(uint* words, uint flags) {
#if LANES == 8
    _mm256_mask_storeu_epi32(words, flags, _mm256_loadu_epi32(words) ^ _mm256_set1_epi32(1));
#else
    for (; flags != 0; flags &= flags - 1) words[lowest_one(flags)] ^= 1;
#endif
}

FUNCTION bits load_words(const uint* words) {
#if LANES == 8
    return reinterpret_cast<bits>(_mm512_maskz_cvtepu32_epi64(0xff, _mm256_loadu_epi32(words)));
#elif LANES == 4
    return reinterpret_cast<bits>(
        _mm256_cvtepu32_epi64(_mm_loadu_si128(reinterpret_cast<const __m128i*>(words))));
#else
    return bits{words[0], words[1]};
#endif
}

FUNCTION bits compressed(bits values, uint flags) {
#if LANES == 8
    return reinterpret_cast<bits>(
        _mm512_maskz_compress_epi64(flags, reinterpret_cast<__m512i>(values)));
#elif LANES == 4
    struct Table {
        alignas(32) uint halves[16][8];
    };
    static constexpr Table table = [] {
        Table made{};
        for (uint set = 0; set < 16; ++set) {
            for (uint half = 0, count = 0; half < 8; ++half) {
                if (set >> half / 2 & 1) made.halves[set][count++] = half;
            }
        }
        return made;
    }();
    return reinterpret_cast<bits>(_mm256_permutevar8x32_epi32(
        reinterpret_cast<__m256i>(values), *reinterpret_cast<const __m256i*>(table.halves[flags])));
#else
    return bits{values[~flags & 1], values[1]};
#endif
}

/// Writes a whole vector, which begins with the lanes whose bits are set in `flags`.
FUNCTION void store_flagged(void* to, bits values, uint flags) {
    const bits front = compressed(values, flags);
    __builtin_memcpy(to, &front, sizeof front);
}
