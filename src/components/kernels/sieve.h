// Skips the giant's edges in an edge list.
//
// `members` has a bit for each vertex that is known to be in the giant, and so stays in a cache
// that the parents overflow. An edge with one end there just sets the other's bit. `summary` has a
// bit for each block of 2^shift members, and is small enough for group memory.
#include "components/kernels/joining.h"

#define BIT_OF(words, place) ((glance((words) + (place) / 32) >> (place) % 32 & 1) != 0)

/// The range is of words. The forest is flat.
KERNEL void gather_members(IndexRange range, uwide vertices, GLOBAL const uint* parent,
                           GLOBAL uint* notes, GLOBAL uint* members, GLOBAL uint* summary) {
    const uint giant = parent[notes[NOTE_GIANT]];
    FOR_EACH(word, range) {
        uint bits = 0;
        UNROLL for (int bit = 0; bit < 32; ++bit) {
            bits |= (uint)(parent[least_index(32 * word + bit, vertices - 1)] == giant) << bit;
        }
        members[word] = bits;
        if (word < SUMMARY_WORDS) summary[word] = 0;
        if (word == 0) notes[NOTE_FULL_BLOCKS] = 0;
    }
}

/// The range is of whole blocks.
KERNEL void summarise_members(IndexRange range, int shift, GLOBAL const uint* members,
                              GLOBAL uint* summary, GLOBAL uint* notes) {
    const int words = 1 << (shift - 5);
    FOR_EACH(block, range) {
        if (BIT_OF(summary, block)) continue;
        uint all = ~0U;
        for (int word = 0; word < words; ++word) all &= members[block * words + word];
        if (all != ~0U) continue;
        fetch_or(summary + block / 32, 1U << block % 32);
        fetch_add(notes + NOTE_FULL_BLOCKS, 1);
    }
}

/// The summary is used if it has `enough_blocks`.
KERNEL void sift_edges(IndexRange range, GLOBAL const uint* ends, JoinRule rule, int shift,
                       uint enough_blocks, GLOBAL const uint* summary, GLOBAL const uint* notes,
                       GLOBAL uint* members, GLOBAL uint* parent) {
    enum { WAYS = 4 };
    GROUP_ARRAY(uint, near, SUMMARY_WORDS);
    const bool summarised = notes[NOTE_FULL_BLOCKS] >= enough_blocks;
    if (summarised) {
        for (int k = item_id(); k < SUMMARY_WORDS; k += GROUP_SIZE) near[k] = summary[k];
    }
    sync_group();

    FOR_EVERY(WAYS, first, range) {
        uint end[2 * WAYS];
        uint word[2 * WAYS];
        UNROLL for (int k = 0; k < WAYS; ++k) {
            const Ends edge = edge_at(ends, least_index(first + k * GROUP_SIZE, first_end - 1));
            end[2 * k] = edge.from;
            end[2 * k + 1] = edge.to;
        }
        UNROLL for (int k = 0; k < 2 * WAYS; ++k) {
            word[k] =
                summarised && BIT_OF(near, end[k] >> shift) ? ~0U : glance(members + end[k] / 32);
        }
        uint outside = 0;
        UNROLL for (int k = 0; k < WAYS; ++k) {
            const bool from_inside = word[2 * k] >> end[2 * k] % 32 & 1;
            const bool to_inside = word[2 * k + 1] >> end[2 * k + 1] % 32 & 1;
            const uint other = from_inside ? end[2 * k + 1] : end[2 * k];
            if (from_inside != to_inside) fetch_or(members + other / 32, 1U << other % 32);
            outside |= (uint)(!from_inside && !to_inside) << k;
        }
        for (; outside != 0; outside &= outside - 1) {
            const uwide index = first + lowest_one(outside) * GROUP_SIZE;
            const Ends edge = edge_at(ends, least_index(index, first_end - 1));
            link_by(rule, parent, edge.from, edge.to);
        }
    }
}

/// Every link here leads into the giant, so a root above it needs no compare-and-swap.
KERNEL void link_members(IndexRange range, GLOBAL const uint* members, GLOBAL const uint* notes,
                         GLOBAL uint* parent) {
    const uint giant = find_root(FIND_PLAIN, parent, notes[NOTE_GIANT]);
    FOR_EACH(vertex, range) {
        if (!BIT_OF(members, vertex)) continue;
        const uint root = find_root(FIND_HALVE, parent, (uint)vertex);
        if (root > giant) publish(parent + root, giant);
        if (root < giant) unite(parent, root, giant);
    }
}
