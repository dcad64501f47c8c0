// What CUDA and OpenCL share: an item has one lane. PTX_TARGET is 0 unless the device is NVIDIA's.
#define LANES 1
#define LARGE_FUNCTION FUNCTION
#define UNROLL _Pragma("unroll")
#define NO_UNROLL _Pragma("unroll 1")

typedef scalar real;
typedef bool mask;

// Macros, because OpenCL C 1.2 has no pointer that reaches both address spaces.
#define load(address) (*(address))
#define store(address, value) (*(address) = (value))
#define stream store
// And no overloaded functions but its own.
#define square_root sqrt

FUNCTION real splat(scalar value) { return value; }
FUNCTION scalar lane(real value, int k) { return value; }
FUNCTION real with_lane(real values, int k, scalar value) { return value; }
FUNCTION real lane_numbers(void) { return 0; }
FUNCTION real exponent_of(real x) { return (high_word(x) >> 20) - 1023; }
FUNCTION bool any_lane(mask condition) { return condition; }
FUNCTION mask lanes_below(int count) { return count > 0; }
FUNCTION real nearer_zero(real a, real b) { return fabs(a) < fabs(b) ? a : b; }
FUNCTION mask same_sign(real a, real b) { return (high_word(a) ^ high_word(b)) >= 0; }

/// Starts to bring a line into the second-level cache.
#undef prefetch
#if PTX_TARGET
#define prefetch(address) asm volatile("prefetch.global.L2 [%0];" ::"l"(address))
#else
#define prefetch(address)
#endif

/// Starts to copy a Parcel of 16 aligned bytes into group memory. It is there, for the item that
/// asked, after `await_copies`.
FUNCTION void start_copy(LOCAL void* to, GLOBAL const void* from) {
#if PTX_TARGET >= 80
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(group_address(to)), "l"(from));
#else
    *(LOCAL Parcel*)to = *(GLOBAL const Parcel*)from;
#endif
}

FUNCTION void await_copies() {
#if PTX_TARGET >= 80
    asm volatile("cp.async.wait_all;" ::: "memory");
#endif
}

/// 1/x, for magnitudes between 1e-307 and 1e307; in single precision, 1e-37 and 1e37.
FUNCTION real reciprocal(real x) {
#if PTX_TARGET && defined(SINGLE_PRECISION)
    float y;
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(y) : "f"(x));
    return fma(y, fma(-x, y, 1.0F), y);
#elif PTX_TARGET
    // Division's own Newton iteration, without the branch for other magnitudes, which would keep
    // the compiler from overlapping it with anything. The seed's low word is the one that division
    // uses: a zero there misrounds significands of all ones.
    double y;
    asm("{ .reg .b32 low, high; .reg .f64 seed; rcp.approx.ftz.f64 seed, %1;"
        "  mov.b64 {low, high}, seed; mov.b64 %0, {%2, high}; }"
        : "=d"(y)
        : "d"(x), "r"(high_word(x) + 0x300402));
    const double error = fma(-x, y, 1.0);
    y = fma(y, fma(error, error, error), y);
    return fma(y, fma(-x, y, 1.0), y);
#else
    return 1 / x;
#endif
}
