// The forest of runs on a CPU. A thread goes through a slab of words in order, so the runs that a
// word touches have their roots at hand, and no other thread can change them. A second kernel links
// the seams: the first words of each slab, which may touch runs of the slabs before.
#include "components/kernels/forest.h"
#include "components/kernels/mask_contacts.h"

/// Most contacts give a new run its parent or find it there, and neither takes a branch.
FUNCTION void unite_in_slab(uint* parent, uint run, uint earlier) {
    const uint own = parent[run];
    const uint root = parent[parent[earlier]];
    const uint chosen = own ^ ((own ^ root) & (0U - (own == run)));
    parent[run] = chosen;
    if (chosen == root) return;
    unite(parent, own, root);
    parent[run] = parent[own];
}

FUNCTION void sweep_word(int rows, bool in_slab, PackedMask packed, wide word, WordPlace at,
                         uint* parent) {
    const MaskWord own = packed.words[word];
    if (own.filled == 0) return;
    const uint before = packed.before[word];
    const Contacts contacts = contacts_of(rows, packed, word, at);
    UNROLL for (int r = 0; r < rows; ++r) {
        const Row row = contacts.rows[r];
        const uint previous = rows == FACE_ROWS ? 0 : with_run_before(row);
        for (uwide all = (uwide)row.ahead << WORD_BITS | row.near; all != 0; all &= all - 1) {
            const int place = __builtin_ctzll(all);
            const uint bit = 1U << place % WORD_BITS;
            const uint step = place / WORD_BITS - (uint)((uwide)previous >> place & 1);
            const uint run = run_at(before, own.starts, bit);
            const uint partner = run_at(row.before, row.starts, bit) + step;
            if (in_slab) {
                unite_in_slab(parent, run, partner);
            } else {
                unite(parent, run, partner);
            }
        }
    }
}

FUNCTION void sweep_tile(int rows, bool in_slab, PackedMask packed, wide first, uint* parent) {
    WordPlace place = place_of(packed.grid, first);
    for (wide word = first; word < least_wide(first + TILE_WORDS, packed.grid.words); ++word) {
        sweep_word(rows, in_slab, packed, word, place, parent);
        place = next_place(packed.grid, place);
    }
}

FUNCTION bool is_seam(Slabs slabs, wide word) {
    return word >= slabs.words && word % slabs.words < slabs.seam_words;
}

/// A group takes a slab.
FUNCTION void sweep_slab(int rows, PackedMask packed, Slabs slabs, uint* parent) {
    const wide first = group_id() * slabs.words;
    const wide last = least_wide(first + slabs.words, packed.grid.words);
    for (wide tile = first; tile < last; tile += TILE_WORDS) {
        const wide end = least_wide(tile + TILE_WORDS, last);
        const uint runs = packed.before[end - 1] + count_ones(packed.words[end - 1].starts);
        for (wide run = packed.before[tile]; run < runs; ++run) parent[run] = (uint)run;
        if (is_seam(slabs, tile)) continue;
        if (packed.grid.width != 0) {
            sweep_tile(rows, true, packed, tile, parent);
        } else {
            packed.grid.width = 0;  // now a constant, which spares the comparisons their registers
            sweep_tile(rows, true, packed, tile, parent);
        }
    }
}

/// A group takes a tile.
FUNCTION void sew_seams(int rows, PackedMask packed, Slabs slabs, uint* parent) {
    const wide tile = (wide)group_id() * TILE_WORDS;
    if (is_seam(slabs, tile)) sweep_tile(rows, false, packed, tile, parent);
}

#define DEFINE_OVER_SLABS(name, visit, rows)                                               \
    KERNEL void name(MaskGrid grid, Slabs slabs, const void* cells, const MaskWord* words, \
                     const uint* before, uint* parent) {                                   \
        visit(rows, {grid, cells, words, before}, slabs, parent);                          \
    }

DEFINE_OVER_SLABS(sweep_by_faces, sweep_slab, FACE_ROWS)
DEFINE_OVER_SLABS(sweep_by_all, sweep_slab, ALL_ROWS)
DEFINE_OVER_SLABS(sew_by_faces, sew_seams, FACE_ROWS)
DEFINE_OVER_SLABS(sew_by_all, sew_seams, ALL_ROWS)
