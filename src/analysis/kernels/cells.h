// The module of all that visits a block's cells.
#include "analysis/kernels/bins.h"
#include "analysis/kernels/pieces.h"

/// Of 32 bits.
KERNEL void clear_words(wide count, GLOBAL const void* words) {
    const wide share = (count + group_count() - 1) / group_count();
    for (wide n = group_id() * share + item_id(); n < count && n < (group_id() + 1) * share;
         n += GROUP_SIZE)
        ((GLOBAL uint*)words)[n] = 0;
}
