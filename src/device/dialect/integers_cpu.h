// integers.h for the CPU.
#include <sched.h>

#include <cstdint>

using uchar = std::uint8_t;
using uint = std::uint32_t;
using uwide = std::uint64_t;

FUNCTION int count_ones(uint bits) { return __builtin_popcount(bits); }
FUNCTION int lowest_one(uint bits) { return __builtin_ctz(bits); }
FUNCTION int highest_one(uint bits) { return 31 - __builtin_clz(bits); }

FUNCTION uint glance(const uint* address) { return __atomic_load_n(address, __ATOMIC_RELAXED); }
FUNCTION void publish(uint* address, uint value) {
    __atomic_store_n(address, value, __ATOMIC_RELAXED);
}

FUNCTION uint compare_and_swap(uint* address, uint expected, uint value) {
    __atomic_compare_exchange_n(address, &expected, value, false, __ATOMIC_RELAXED,
                                __ATOMIC_RELAXED);
    return expected;
}

FUNCTION uint fetch_add(uint* address, uint value) {
    return __atomic_fetch_add(address, value, __ATOMIC_RELAXED);
}

FUNCTION uwide fetch_add_wide(uwide* address, uwide value) {
    return __atomic_fetch_add(address, value, __ATOMIC_RELAXED);
}

FUNCTION void raise_wide(uwide* address, uwide value) {
    uwide seen = __atomic_load_n(address, __ATOMIC_RELAXED);
    while (seen < value && !__atomic_compare_exchange_n(address, &seen, value, true,
                                                        __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    }
}

FUNCTION uint fetch_or(uint* address, uint value) {
    return __atomic_fetch_or(address, value, __ATOMIC_RELAXED);
}

FUNCTION uint fetch_min(uint* address, uint value) {
    uint seen = glance(address);
    while (value < seen && compare_and_swap(address, seen, value) != seen) seen = glance(address);
    return seen;
}

FUNCTION uint fetch_max(uint* address, uint value) {
    uint seen = glance(address);
    while (value > seen && compare_and_swap(address, seen, value) != seen) seen = glance(address);
    return seen;
}

FUNCTION void raise_count(uint* count) { __atomic_fetch_add(count, 1, __ATOMIC_RELEASE); }

/// Yields, because the thread that it waits for may need this core.
FUNCTION void await_count(const uint* count, uint value) {
    while (__atomic_load_n(count, __ATOMIC_ACQUIRE) < value) sched_yield();
}
