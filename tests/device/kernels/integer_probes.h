// Kernels that show the tests what the operations on whole numbers did.
#include "device/dialect/integers.h"

KERNEL void describe_bits(int count, GLOBAL const uint* words, GLOBAL int* facts) {
    for (int k = item_id(); k < count; k += GROUP_SIZE) {
        facts[k] = count_ones(words[k]) | lowest_one(words[k]) << 8 | highest_one(words[k]) << 16;
    }
}

/// The order is that of Tally in integers_test.cpp.
enum { TICKETS, LEAST, GREATEST, ANY, CHAINED, TALLY_WORDS };

/// Puts a value into a tally, and swaps it for a ticket. A macro, for both kinds of pointer.
#define CONTEND(tally, value)                                                     \
    fetch_min((tally) + LEAST, value);                                            \
    fetch_max((tally) + GREATEST, value);                                         \
    fetch_or((tally) + ANY, value);                                               \
    for (uint expected = 0, seen = 0;; expected = seen) {                         \
        seen = compare_and_swap((tally) + CHAINED, expected, expected + (value)); \
        if (seen == expected) break;                                              \
    }                                                                             \
    (value) = fetch_add((tally) + TICKETS, 1U)

KERNEL void contend_globally(GLOBAL uint* values, GLOBAL uint* tally, GLOBAL uwide* sum) {
    const int k = group_id() * GROUP_SIZE + item_id();
    fetch_add_wide(sum, (uwide)values[k]);
    CONTEND(tally, values[k]);
}

KERNEL void contend_locally(int count, GLOBAL uint* values, GLOBAL uint* tally) {
    GROUP_ARRAY(uint, near, TALLY_WORDS);
    for (int k = item_id(); k < TALLY_WORDS; k += GROUP_SIZE) publish(near + k, glance(tally + k));
    sync_group();
    for (int k = item_id(); k < count; k += GROUP_SIZE) {
        CONTEND(near, values[k]);
    }
    sync_group();
    for (int k = item_id(); k < TALLY_WORDS; k += GROUP_SIZE) publish(tally + k, glance(near + k));
}
