// Prefix sums in two passes over pieces of `per_piece` values, one piece for each group.
#include "device/dialect/integers.h"

FUNCTION uwide add_sums(uwide a, uwide b) { return a + b; }

FUNCTION wide piece_length(wide count, wide per_piece) {
    const wide left = count - group_id() * per_piece;
    return left < per_piece ? left : per_piece;
}

/// An item loads this many values before it uses any. Odd, so that the items' runs of this length
/// lie in different banks of group memory.
enum { SCAN_DEPTH = 15, SCAN_TILE = SCAN_DEPTH * GROUP_SIZE };

KERNEL void sum_pieces(wide count, wide per_piece, GLOBAL const uint* values, GLOBAL uwide* sums) {
    GROUP_ARRAY(uwide, scratch, GROUP_SIZE);
    const wide length = piece_length(count, per_piece);
    values += group_id() * per_piece;
    uwide sum = 0;
    wide k = item_id();
    for (; GROUP_SIZE > 1 && k + SCAN_TILE <= length; k += SCAN_TILE) {
        UNROLL for (int n = 0; n < SCAN_TILE; n += GROUP_SIZE) sum += values[k + n];
    }
    for (; k < length; k += GROUP_SIZE) sum += values[k];
    FOLD_OVER_GROUP(sum, scratch, add_sums)
    if (item_id() == 0) sums[group_id()] = sum;
}

/// The sum of the earlier items' values. `scratch` holds GROUP_SIZE values, and its last one is
/// then the sum of all. The group must meet between one use of `scratch` and the next call.
FUNCTION uint sum_before_item(uint value, LOCAL uint* scratch) {
    uint sum = value;
    for (int reach = 1; reach < GROUP_SIZE; reach *= 2) {
        scratch[item_id()] = sum;
        sync_group();
        if (item_id() >= reach) sum += scratch[item_id() - reach];
        sync_group();
    }
    scratch[item_id()] = sum;
    sync_group();
    return sum - value;
}

/// Scans the first `length` values of a tile, from `carry` on, and gives the next tile's carry.
/// Neighbouring items load and store neighbouring values, but each adds up a run of its own.
FUNCTION uint scan_tile(GLOBAL uint* values, int length, uint carry, LOCAL uint* tile,
                        LOCAL uint* scratch) {
    UNROLL for (int n = 0; n < SCAN_TILE; n += GROUP_SIZE) {
        const int k = n + item_id();
        tile[k] = k < length ? values[k] : 0;
    }
    sync_group();
    const int first = item_id() * SCAN_DEPTH;
    uint run[SCAN_DEPTH];
    uint sum = 0;
    UNROLL for (int n = 0; n < SCAN_DEPTH; ++n) {
        run[n] = sum;
        sum += tile[first + n];
    }
    const uint before = carry + sum_before_item(sum, scratch);
    UNROLL for (int n = 0; n < SCAN_DEPTH; ++n) tile[first + n] = before + run[n];
    sync_group();
    UNROLL for (int n = 0; n < SCAN_TILE; n += GROUP_SIZE) {
        const int k = n + item_id();
        if (k < length) values[k] = tile[k];
    }
    return carry + scratch[GROUP_SIZE - 1];
}

KERNEL void scan_pieces(wide count, wide per_piece, GLOBAL const uwide* sums, GLOBAL uint* values) {
    GROUP_ARRAY(uint, scratch, GROUP_SIZE);
    GROUP_ARRAY(uint, tile, SCAN_TILE);
    const wide length = piece_length(count, per_piece);
    values += group_id() * per_piece;
    uint share = 0;
    for (int piece = item_id(); piece < group_id(); piece += GROUP_SIZE) share += (uint)sums[piece];
    sum_before_item(share, scratch);
    uint carry = scratch[GROUP_SIZE - 1];

    if (GROUP_SIZE == 1) {
        for (wide k = 0; k < length; ++k) {
            const uint value = values[k];
            values[k] = carry;
            carry += value;
        }
    } else {
        for (wide k = 0; k < length; k += SCAN_TILE) {
            const int in_tile = length - k < SCAN_TILE ? (int)(length - k) : SCAN_TILE;
            carry = scan_tile(values + k, in_tile, carry, tile, scratch);
        }
    }
}
