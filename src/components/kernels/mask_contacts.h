// Where the runs of a word touch those of earlier rows, found for all its cells at once.
//
// Two runs make one contact however long they lie side by side. A contact is left out if a cell of
// a third row touches both, since earlier links then imply it. Nothing here wraps around an axis.
#ifndef WHORL_COMPONENTS_KERNELS_MASK_CONTACTS_H
#define WHORL_COMPONENTS_KERNELS_MASK_CONTACTS_H

#include "components/kernels/mask_words.h"

typedef struct {
    MaskGrid grid;
    GLOBAL const void* cells;
    GLOBAL const MaskWord* words;
    GLOBAL const uint* before;  ///< the runs that start before each word
} PackedMask;

/// An earlier row, lined up with a word.
typedef struct {
    uint left;  ///< the word's cells that are like the row's cell at x - 1
    uint level;
    uint right;
    uint starts;
    uint before;
    uint near;   ///< contacts with the run at x, or else at x - 1
    uint ahead;  ///< contacts with a run that starts at x + 1
} Row;

/// At z - 1; at y - 1; at z - 1 and y - 1; at z - 1 and y + 1. The first two share a face.
enum { BELOW, BEHIND, BELOW_BEHIND, BELOW_BEYOND, ALL_ROWS, FACE_ROWS = BELOW_BEHIND };

typedef struct {
    Row rows[ALL_ROWS];
} Contacts;

FUNCTION MaskWord word_or_none(PackedMask packed, wide word) {
    const MaskWord none = {0, 0};
    return word < 0 ? none : packed.words[word];
}

/// Those of the `chosen` cells of a word that equal the cell `distance` before them.
FUNCTION uint equal_ones(PackedMask packed, wide word, uint chosen, wide distance) {
    uint equal = 0;
    for (; chosen != 0; chosen &= chosen - 1) {
        const wide cell = word * WORD_BITS + lowest_one(chosen);
        if (equal_cells(packed.grid, packed.cells, cell, cell - distance)) {
            equal |= lowest_bit(chosen);
        }
    }
    return equal;
}

/// The row that lies `distance` cells before those `inside` of a word. With `slanted`, cells also
/// touch those to the left and right.
FUNCTION Row row_at(PackedMask packed, wide word, MaskWord own, Borders borders, wide distance,
                    uint inside, bool slanted) {
    const wide place = word * WORD_BITS - distance;
    const wide first = place >> 5;
    const int shift = (int)(place & (WORD_BITS - 1));
    const MaskWord low = word_or_none(packed, first);
    const MaskWord high = word_or_none(packed, first + 1);
    const uwide filled = ((uwide)high.filled << WORD_BITS | low.filled) >> shift;
    const uwide starts = ((uwide)high.starts << WORD_BITS | low.starts) >> shift;

    Row row = {0, inside & (uint)filled, 0, (uint)starts, 0, 0, 0};
    if (first >= 0) row.before = packed.before[first] + count_ones(low.starts & bits_below(shift));
    const uint next_starts = (uint)(starts >> 1);
    const uint openings = slanted ? own.starts : own.starts | row.starts;
    if (slanted) {
        const uint earlier =
            shift > 0 ? low.filled >> (shift - 1) : word_or_none(packed, first - 1).filled >> 31;
        row.left = inside & ~borders.first_x & ((uint)filled << 1 | (earlier & 1));
        row.right = inside & ~borders.last_x & (uint)(filled >> 1);
    }
    if (packed.grid.width != 0) {
        row.level = equal_ones(packed, word, row.level & openings, distance);
        row.left = equal_ones(packed, word, row.left & openings & ~row.level, distance + 1);
        row.right = equal_ones(packed, word, row.right & next_starts, distance - 1);
    }
    row.near = openings & (row.left | row.level);
    row.ahead = next_starts & row.right;
    return row;
}

/// The cells whose `near` contact is with the run before the row's run at x.
FUNCTION uint with_run_before(Row row) { return ~row.level & row.starts; }

/// `row` without the contacts of which both cells touch a cell of `third`.
FUNCTION Row without_implied(Row row, Row third) {
    row.near &= ~(third.left | third.level | (third.right & row.level));
    row.ahead &= ~(third.level | third.right);
    return row;
}

/// `rows` is FACE_ROWS or ALL_ROWS, here and below. It is a constant, so that loops unroll.
FUNCTION Contacts contacts_of(int rows, PackedMask packed, wide word, WordPlace place) {
    const MaskGrid grid = packed.grid;
    const MaskWord own = packed.words[word];
    const Borders borders = borders_at(grid, place);
    const wide plane = grid.nx * grid.ny;
    const uint after_first = own.filled & ~borders.first_y;
    const uint before_last = own.filled & ~borders.last_y;
    const bool edges = rows == ALL_ROWS;
    const bool corners = grid.reach == 3;

    const Row none = {0, 0, 0, 0, 0, 0, 0};
    Contacts contacts = {{none, none, none, none}};
    Row* row = contacts.rows;
    row[BELOW] = row_at(packed, word, own, borders, plane, own.filled, edges);
    // Inside a solid, the row below implies all others.
    if (GROUP_SIZE == 1 && edges && corners && row[BELOW].level == own.filled) return contacts;
    row[BEHIND] = row_at(packed, word, own, borders, grid.nx, after_first, edges);
    if (!edges) return contacts;
    if (corners) row[BEHIND] = without_implied(row[BEHIND], row[BELOW]);
    row[BELOW_BEHIND] = row_at(packed, word, own, borders, plane + grid.nx, after_first, corners);
    row[BELOW_BEHIND] =
        without_implied(without_implied(row[BELOW_BEHIND], row[BELOW]), row[BEHIND]);
    row[BELOW_BEYOND] = row_at(packed, word, own, borders, plane - grid.nx, before_last, corners);
    row[BELOW_BEYOND] = without_implied(row[BELOW_BEYOND], row[BELOW]);
    return contacts;
}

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

#endif
