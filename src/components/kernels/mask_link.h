// The forest of runs on a GPU. Most runs get their parent by a plain store; only the contacts that
// are left need union-find.
#ifndef WHORL_COMPONENTS_KERNELS_MASK_LINK_H
#define WHORL_COMPONENTS_KERNELS_MASK_LINK_H

#include "components/kernels/forest.h"
#include "components/kernels/mask_contacts.h"

/// Gives each run that starts in a word its first parent: a run that it touches, or itself.
FUNCTION void hook_word(int rows, PackedMask packed, wide word, GLOBAL uint* parent) {
    const MaskWord own = packed.words[word];
    if (own.starts == 0) return;
    Contacts contacts = contacts_of(rows, packed, word, place_of(packed.grid, word));
    uint cells = hooking_cells(own, cells_in_contact(rows, &contacts));
    const Round taken = take_round(rows, &contacts, cells);
    for (uint run = packed.before[word]; cells != 0; cells &= cells - 1, ++run) {
        parent[run] = partner_of(rows, &contacts, taken, lowest_bit(cells), run);
    }
}

/// Links along all contacts of a word that `hook_word` has not used.
FUNCTION void link_word(int rows, PackedMask packed, wide word, GLOBAL uint* parent) {
    const MaskWord own = packed.words[word];
    if (own.filled == 0) return;
    const uint before = packed.before[word];
    Contacts contacts = contacts_of(rows, packed, word, place_of(packed.grid, word));
    take_round(rows, &contacts, hooking_cells(own, cells_in_contact(rows, &contacts)));
    for (uint cells = 0; (cells = cells_in_contact(rows, &contacts)) != 0;) {
        const Round taken = take_round(rows, &contacts, cells);
        for (; cells != 0; cells &= cells - 1) {
            const uint bit = lowest_bit(cells);
            const uint run = run_at(before, own.starts, bit);
            unite(parent, run, partner_of(rows, &contacts, taken, bit, run));
        }
    }
}

#define DEFINE_OVER_WORDS(name, visit, rows)                                                \
    KERNEL void name(MaskGrid grid, GLOBAL const void* cells, GLOBAL const MaskWord* words, \
                     GLOBAL const uint* before, GLOBAL uint* parent) {                      \
        const PackedMask packed = {grid, cells, words, before};                             \
        FOR_SHARE(word, TILE_WORDS, grid.words) visit(rows, packed, word, parent);          \
    }

DEFINE_OVER_WORDS(hook_by_faces, hook_word, FACE_ROWS)
DEFINE_OVER_WORDS(hook_by_all, hook_word, ALL_ROWS)
DEFINE_OVER_WORDS(link_by_faces, link_word, FACE_ROWS)
DEFINE_OVER_WORDS(link_by_all, link_word, ALL_ROWS)

/// Hooking leaves long paths.
KERNEL void shorten_paths(wide runs, GLOBAL uint* parent) {
    FOR_SHARE(run, TILE_RUNS, runs) {
        publish(parent + run, find_root(FIND_HALVE, parent, glance(parent + run)));
    }
}

/// The run of a cell, or NO_VERTEX.
FUNCTION uint run_of_cell(PackedMask packed, wide cell) {
    const MaskWord word = packed.words[cell / WORD_BITS];
    const uint bit = 1U << (cell % WORD_BITS);
    return word.filled & bit ? run_at(packed.before[cell / WORD_BITS], word.starts, bit)
                             : NO_VERTEX;
}

typedef struct {
    wide length;
    wide stride;
    bool wraps;
} MaskAxis;

/// Counts from x. `periodic` has a bit for each.
FUNCTION MaskAxis mask_axis(MaskGrid grid, int periodic, int number) {
    MaskAxis axis = {grid.nx, 1, (periodic >> number & 1) != 0};
    if (number == 0) return axis;
    axis.length = number == 1 ? grid.ny : grid.nz;
    axis.stride = number == 1 ? grid.nx : grid.nx * grid.ny;
    return axis;
}

/// A place at most one step off an axis as one on it, or -1.
FUNCTION wide on_axis(MaskAxis axis, wide place) {
    if (place >= 0 && place < axis.length) return place;
    if (!axis.wraps) return -1;
    return place < 0 ? axis.length - 1 : 0;
}

/// Links each cell that is first along the axis `across` to its neighbours among the last.
KERNEL void link_across(MaskGrid grid, int periodic, int across, GLOBAL const void* cells,
                        GLOBAL const MaskWord* words, GLOBAL const uint* before,
                        GLOBAL uint* parent) {
    const PackedMask packed = {grid, cells, words, before};
    const MaskAxis normal = mask_axis(grid, periodic, across);
    const MaskAxis u = mask_axis(grid, periodic, across == 0 ? 1 : 0);
    const MaskAxis v = mask_axis(grid, periodic, across == 2 ? 1 : 2);
    FOR_SHARE(index, TILE_WORDS, u.length * v.length) {
        const wide i = index % u.length;
        const wide j = index / u.length;
        const wide cell = i * u.stride + j * v.stride;
        const uint run = run_of_cell(packed, cell);
        for (int step = 0; step < 9 && run != NO_VERTEX; ++step) {
            const int di = step % 3 - 1;
            const int dj = step / 3 - 1;
            const wide to_i = on_axis(u, i + di);
            const wide to_j = on_axis(v, j + dj);
            if (1 + di * di + dj * dj > grid.reach || to_i < 0 || to_j < 0) continue;
            const wide other =
                (normal.length - 1) * normal.stride + to_i * u.stride + to_j * v.stride;
            const uint partner = run_of_cell(packed, other);
            if (partner != NO_VERTEX &&
                (grid.width == 0 || equal_cells(grid, cells, cell, other))) {
                unite(parent, run, partner);
            }
        }
    }
}

#endif
