// The dialect's prelude for the CPU: `real` is a vector as wide as the target of this compilation.
//
// Everything here and in the kernels has internal linkage. An inline function with external
// linkage could be taken from the AVX-512 build by the linker and run on a machine without it.
#include <cmath>
#include <cstdint>

#ifdef __AVX2__
#include <immintrin.h>
#endif

#define KERNEL static
#define FUNCTION [[gnu::always_inline]] static inline
#define LARGE_FUNCTION [[gnu::noinline, maybe_unused]] static
#define GLOBAL
#define LOCAL
#define GROUP_ARRAY(type, name, count) alignas(64) type name[count]
#define GROUP_SIZE 1
#define UNROLL _Pragma("GCC unroll 32")
#define NO_UNROLL _Pragma("GCC unroll 1")

// INTRINSIC(fmadd) is _mm512_fmadd_pd, or its like for this width and precision.
#if defined(__AVX512DQ__)
#define VECTOR_BYTES 64
#define INTRINSIC(name) BY_PRECISION(_mm512_##name##_ps, _mm512_##name##_pd)
#elif defined(__AVX2__)
#define VECTOR_BYTES 32
#define INTRINSIC(name) BY_PRECISION(_mm256_##name##_ps, _mm256_##name##_pd)
#else
#define VECTOR_BYTES 16
#endif
#define LANES (VECTOR_BYTES / BY_PRECISION(4, 8))

using wide = std::int64_t;
using real [[gnu::vector_size(VECTOR_BYTES)]] = scalar;
using mask = decltype(real{} < real{});
using unaligned_real [[gnu::vector_size(VECTOR_BYTES), gnu::aligned(sizeof(scalar))]] = scalar;

static thread_local int running_group;
static thread_local int running_groups;

FUNCTION int item_id() { return 0; }
FUNCTION int group_id() { return running_group; }
FUNCTION int group_count() { return running_groups; }
FUNCTION void sync_group() {}
FUNCTION void sync_group_and_buffers() {}

FUNCTION real splat(real value) { return value; }
FUNCTION real splat(scalar value) { return value - real{}; }
FUNCTION scalar lane(real value, int k) { return value[k]; }
FUNCTION real with_lane(real values, int k, scalar value) {
    values[k] = value;
    return values;
}
FUNCTION real lane_numbers() {
    real numbers{};
    UNROLL for (int k = 0; k < LANES; ++k) numbers[k] = static_cast<scalar>(k);
    return numbers;
}
FUNCTION real load(const scalar* address) {
    return *reinterpret_cast<const unaligned_real*>(address);
}
FUNCTION void store(scalar* address, real value) {
    *reinterpret_cast<unaligned_real*>(address) = value;
}

/// Keeps the compiler from loading `value` anew for each use, which costs double if it is
/// unaligned.
FUNCTION void hold_in_register([[maybe_unused]] real& value) {
#ifdef __AVX2__
    asm("" : "+v"(value));
#endif
}

/// Hides how `address` was found, so that it gets a register and needs no index.
FUNCTION const scalar* opaque(const scalar* address) {
    asm("" : "+r"(address));
    return address;
}

/// A store that bypasses the caches. `address` is a multiple of the vector's size.
FUNCTION void stream(scalar* address, real value) {
#ifdef INTRINSIC
    INTRINSIC(stream)(address, value);
#else
    store(address, value);
#endif
}

FUNCTION void store_lanes(scalar* address, real value, int count) {
    for (int k = 0; k < count; ++k) address[k] = value[k];
}

/// Starts to bring a line into the second-level cache.
FUNCTION void prefetch(const scalar* address) { __builtin_prefetch(address, 0, 2); }

/// Streamed stores are weakly ordered: this makes them visible to other threads.
FUNCTION void finish_streaming() {
#ifdef __AVX2__
    _mm_sfence();
#endif
}

FUNCTION bool any_lane(mask condition) {
#if VECTOR_BYTES == 64
    return BY_PRECISION(_mm512_movepi32_mask,
                        _mm512_movepi64_mask)(reinterpret_cast<__m512i>(condition)) != 0;
#elif VECTOR_BYTES == 32
    return INTRINSIC(movemask)(reinterpret_cast<real>(condition)) != 0;
#else
    bool any = false;
    UNROLL for (int k = 0; k < LANES; ++k) any |= condition[k] != 0;
    return any;
#endif
}

FUNCTION mask lanes_below(int count) {
    mask index{};
    UNROLL for (int k = 0; k < LANES; ++k) index[k] = k;
    return index < count;
}

FUNCTION real fused_multiply_add(real a, real b, real c) {
#ifdef INTRINSIC
    return INTRINSIC(fmadd)(a, b, c);
#else
    UNROLL for (int k = 0; k < LANES; ++k) {
        c[k] = BY_PRECISION(__builtin_fmaf, __builtin_fma)(a[k], b[k], c[k]);
    }
    return c;
#endif
}

template <class A, class B, class C>
FUNCTION real fma(A a, B b, C c) {
    return fused_multiply_add(splat(a), splat(b), splat(c));
}

FUNCTION real fabs(real value) {
    return reinterpret_cast<real>(reinterpret_cast<mask>(value) &
                                  BY_PRECISION(INT32_MAX, INT64_MAX));
}

/// Whichever has the smaller magnitude; either, if the magnitudes are equal.
FUNCTION real nearer_zero(real a, real b) {
#if VECTOR_BYTES == 64
    constexpr int least_magnitude_with_its_sign = 0b0110;
    return BY_PRECISION(_mm512_range_ps(a, b, least_magnitude_with_its_sign),
                        _mm512_range_pd(a, b, least_magnitude_with_its_sign));
#else
    return fabs(a) < fabs(b) ? a : b;
#endif
}

FUNCTION mask same_sign(real a, real b) {
    return (reinterpret_cast<mask>(a) ^ reinterpret_cast<mask>(b)) >= 0;
}

FUNCTION double square_root(double x) { return __builtin_sqrt(x); }
FUNCTION real square_root(real x) {
#if VECTOR_BYTES == 64
    return INTRINSIC(maskz_sqrt)(-1, x);  // GCC 12 warns of its own unmasked form
#elif VECTOR_BYTES == 32
    return INTRINSIC(sqrt)(x);
#else
    real root{};
    UNROLL for (int k = 0; k < LANES; ++k) root[k] =
        BY_PRECISION(__builtin_sqrtf, __builtin_sqrt)(x[k]);
    return root;
#endif
}

FUNCTION real reciprocal(real x) { return 1 / x; }

using RealBits [[gnu::vector_size(VECTOR_BYTES)]] = BY_PRECISION(std::uint32_t, std::uint64_t);

/// The power of two at or below a positive, normal number.
FUNCTION real exponent_of(real x) {
    const real whole = splat(BY_PRECISION(0x1p23F, 0x1p52));
    const RealBits biased = reinterpret_cast<RealBits>(x) >> BY_PRECISION(23, 52);
    return reinterpret_cast<real>(biased | reinterpret_cast<RealBits>(whole)) -
           (whole + BY_PRECISION(127, 1023));
}

/// The number whose sign and exponent are the lowest bits of `x`, and whose fraction is zero.
FUNCTION real low_bits_as_exponent(real x) {
    return reinterpret_cast<real>(reinterpret_cast<RealBits>(x) << BY_PRECISION(23, 52));
}
