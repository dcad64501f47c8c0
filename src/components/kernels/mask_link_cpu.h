// The forest of runs on a CPU. A thread goes through a slab of words in order, so the runs that a
// word touches have their roots at hand, and no other thread can change them. A second kernel links
// the seams: the first words of each slab, which may touch runs of the slabs before.
#include "components/kernels/forest.h"
#include "components/kernels/mask_contacts.h"

/// Pairs of trees within a slab that are yet to be merged. Which contacts merge any is a matter of
/// chance, so they are queued without a branch and merged many at a time.
struct Mergers {
    static constexpr int batch = 64;
    struct Pair {
        uint a, b;
    };

    Pair* pairs;
    wide count;
};

/// Most contacts give a new run its parent or find it there.
FUNCTION void unite_in_slab(uint* parent, uint run, uint earlier, Mergers* mergers) {
    const uint own = parent[run];
    const uint root = parent[parent[earlier]];
    const uint chosen = own ^ ((own ^ root) & (0U - (own == run)));
    parent[run] = chosen;
    mergers->pairs[mergers->count] = {own, root};
    mergers->count += chosen != root;
}

FUNCTION void merge(uint* parent, Mergers* mergers) {
    for (wide n = 0; n < mergers->count; ++n) {
        const auto [a, b] = mergers->pairs[n];
        uint first = parent[parent[a]];
        uint second = parent[parent[b]];
        while (((parent[first] ^ first) | (parent[second] ^ second)) != 0) {
            first = parent[first] = parent[parent[first]];
            second = parent[second] = parent[parent[second]];
        }
        const uint root = first < second ? first : second;
        parent[first] = parent[second] = parent[a] = parent[b] = root;
    }
    mergers->count = 0;
}

/// Lanes in which runs start, with the last run before them.
struct Runs {
    Pairs starts;
    uint last;
};

/// Unites each run with a cell in `contacts` with the other's run there, or with the one before it.
FUNCTION void unite_along(bool in_slab, uint* parent, Runs own, Runs other, Pairs contacts,
                          Pairs with_previous, Mergers* mergers) {
    if (are_none((Bits)contacts)) return;
    NO_UNROLL for (int pair = 0; pair < WORD_LANES / 2; ++pair) {
        for (uwide rest = contacts[pair]; rest != 0; rest &= rest - 1) {
            const uwide through = rest ^ (rest - 1);
            const uint run = own.last + __builtin_popcountll(own.starts[pair] & through);
            const uint partner = other.last + __builtin_popcountll(other.starts[pair] & through) -
                                 ((with_previous[pair] & through & rest) != 0);
            if (in_slab) {
                unite_in_slab(parent, run, partner, mergers);
            } else {
                unite(parent, run, partner);
            }
        }
        own.last += __builtin_popcountll(own.starts[pair]);
        other.last += __builtin_popcountll(other.starts[pair]);
    }
}

FUNCTION void sweep_tile(int rows, bool in_slab, PackedMask packed, wide first, uint* parent) {
    Mergers::Pair queue[Mergers::batch + 2 * ALL_ROWS * WORD_LANES * WORD_BITS];
    Mergers mergers{queue, 0};
    WordPlace place = place_of(packed.grid, first);
    const wide end = least_wide(first + TILE_WORDS, packed.grid.words);
    for (wide word = first; word < end; word += WORD_LANES) {
        Contacts contacts;
        const bool needs_all = find_contacts(rows, packed, word, &place, &contacts);
        const Runs own{(Pairs)words_from(packed, word).starts, packed.before[word] - 1};
        UNROLL for (int r = 0; r < rows; ++r) {
            if (r > BELOW && !needs_all) break;
            const Row& row = contacts.rows[r];
            const Pairs starts = (Pairs)row.starts;
            unite_along(in_slab, parent, own, {starts, row.before - 1}, (Pairs)row.near,
                        rows == FACE_ROWS ? Pairs{} : (Pairs)with_run_before(row), &mergers);
            if (rows == FACE_ROWS) continue;
            unite_along(in_slab, parent, own, {starts, row.before}, (Pairs)row.ahead, Pairs{},
                        &mergers);
        }
        if (mergers.count >= Mergers::batch) merge(parent, &mergers);
    }
    merge(parent, &mergers);
}

FUNCTION bool is_seam(Slabs slabs, wide word) {
    return word >= slabs.words && word % slabs.words < slabs.seam_words;
}

/// A group takes a slab.
FUNCTION void link_first(int rows, PackedMask packed, Slabs slabs, uint* parent) {
    const wide first = group_id() * slabs.words;
    const wide last = least_wide(first + slabs.words, packed.grid.words);
    for (wide tile = first; tile < last; tile += TILE_WORDS) {
        const wide end = least_wide(tile + TILE_WORDS, last);
        const uint runs = packed.before[end - 1] + count_ones(packed.words[end - 1].starts);
        for (wide run = packed.before[tile]; run < runs; ++run) parent[run] = (uint)run;
        if (!is_seam(slabs, tile)) sweep_tile(rows, true, packed, tile, parent);
    }
}

/// A group takes a tile.
FUNCTION void link_rest(int rows, PackedMask packed, Slabs slabs, uint* parent) {
    const wide tile = (wide)group_id() * TILE_WORDS;
    if (is_seam(slabs, tile)) sweep_tile(rows, false, packed, tile, parent);
}
