// The forest of runs on a GPU. Most runs get their parent by a plain store; only the contacts that
// are left need union-find.
#include "components/kernels/forest.h"
#include "components/kernels/mask_contacts.h"

FUNCTION uint cells_in_contact(int rows, const Contacts* contacts) {
    uint cells = 0;
    UNROLL for (int r = 0; r < rows; ++r) cells |= contacts->rows[r].near | contacts->rows[r].ahead;
    return cells;
}

/// One cell of each run that starts in a word: its first of `touching`, or else its last.
FUNCTION uint hooking_cells(MaskWord own, uint touching) {
    const uint passed = continued(own) & ~touching;
    return (passed + own.starts) & ~passed;  // a carry runs from each start through those passed
}

/// One contact for each of some cells.
typedef struct {
    uint in_row[ALL_ROWS];
    uint next;      ///< the cells whose partner is the run after the row's run at x
    uint previous;  ///< and the run before it
} Round;

/// Takes the first contact of each of `cells` out of `contacts`.
FUNCTION Round take_round(int rows, Contacts* contacts, uint cells) {
    Round taken = {{0, 0, 0, 0}, 0, 0};
    UNROLL for (int r = 0; r < rows; ++r) {
        Row* row = contacts->rows + r;
        const uint near = cells & row->near;
        const uint ahead = cells & row->ahead & ~near;
        row->near ^= near;
        row->ahead ^= ahead;
        taken.in_row[r] = near | ahead;
        taken.next |= ahead;
        taken.previous |= near & with_run_before(*row);
        cells ^= near | ahead;
    }
    return taken;
}

/// The run that the cell of `bit` touches in this round, or `otherwise`. It selects by arithmetic,
/// because no branch here could be predicted.
FUNCTION uint partner_of(int rows, const Contacts* contacts, Round taken, uint bit,
                         uint otherwise) {
    uint partner = otherwise;
    UNROLL for (int r = 0; r < rows; ++r) {
        const uint run = run_at(contacts->rows[r].before, contacts->rows[r].starts, bit);
        partner ^= (run ^ otherwise) & (0U - ((taken.in_row[r] & bit) != 0));
    }
    if (rows == FACE_ROWS) return partner;
    return partner + ((taken.next & bit) != 0) - ((taken.previous & bit) != 0);
}

/// Gives each run that starts in a word its first parent: a run that it touches, or itself.
FUNCTION void hook_word(int rows, PackedMask packed, wide word, GLOBAL uint* parent) {
    const MaskWord own = packed.words[word];
    if (own.starts == 0) return;
    WordPlace place = place_of(packed.grid, word);
    Contacts contacts;
    find_contacts(rows, packed, word, &place, &contacts);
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
    WordPlace place = place_of(packed.grid, word);
    Contacts contacts;
    find_contacts(rows, packed, word, &place, &contacts);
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

FUNCTION void link_first(int rows, PackedMask packed, Slabs slabs, GLOBAL uint* parent) {
    FOR_SHARE(word, TILE_WORDS, packed.grid.words) hook_word(rows, packed, word, parent);
}

FUNCTION void link_rest(int rows, PackedMask packed, Slabs slabs, GLOBAL uint* parent) {
    FOR_SHARE(word, TILE_WORDS, packed.grid.words) link_word(rows, packed, word, parent);
}
