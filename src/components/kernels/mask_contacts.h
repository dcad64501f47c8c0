// Where the runs of a word touch those of earlier rows, found for all its cells at once.
//
// Two runs make one contact however long they lie side by side. A contact is left out if a cell of
// a third row touches both, since earlier links then imply it. Nothing here wraps around an axis.
#ifndef WHORL_COMPONENTS_KERNELS_MASK_CONTACTS_H
#define WHORL_COMPONENTS_KERNELS_MASK_CONTACTS_H

#include "components/kernels/mask_lanes.h"

/// An earlier row, lined up with an item's words.
typedef struct {
    Bits left;  ///< the words' cells that are like the row's cell at x - 1
    Bits level;
    Bits right;
    Bits starts;
    Bits near;    ///< contacts with the run at x, or else at x - 1
    Bits ahead;   ///< contacts with a run that starts at x + 1
    uint before;  ///< the runs that start before all these cells
} Row;

/// At z - 1; at y - 1; at z - 1 and y - 1; at z - 1 and y + 1. The first two share a face.
enum { BELOW, BEHIND, BELOW_BEHIND, BELOW_BEYOND, ALL_ROWS, FACE_ROWS = BELOW_BEHIND };

typedef struct {
    Row rows[ALL_ROWS];
} Contacts;

/// The cells that are not first or not last along an axis.
typedef struct {
    Bits after_first_x;
    Bits before_last_x;
    Bits after_first_y;
    Bits before_last_y;
} Inside;

/// Of the words from `place` on, which it moves past them.
FUNCTION Inside inside_from(MaskGrid grid, WordPlace* place) {
    const wide cells = (wide)WORD_LANES * WORD_BITS;
    if (WORD_LANES > 1 && grid.nx >= cells && place->y > 0 && place->y + 2 < grid.ny) {
        // At most one row ends among these cells, and it is not at the plane's edge.
        const uint left = (uint)least_wide(grid.nx - place->x, cells + 1);
        const Bits all = ~cell_at((uint)cells);
        const Inside within = {~cell_at(place->x == 0 ? 0 : left), ~cell_at(left - 1), all, all};
        place->x += cells - WORD_BITS;
        *place = next_place(grid, *place);
        return within;
    }
    uint lanes[4][WORD_LANES];
    NO_UNROLL for (int k = 0; k < WORD_LANES; ++k) {
        const Borders borders = borders_at(grid, *place);
        lanes[0][k] = borders.first_x;
        lanes[1][k] = borders.last_x;
        lanes[2][k] = borders.first_y;
        lanes[3][k] = borders.last_y;
        if (WORD_LANES > 1) *place = next_place(grid, *place);
    }
    const Inside inside = {~bits_of(lanes[0]), ~bits_of(lanes[1]), ~bits_of(lanes[2]),
                           ~bits_of(lanes[3])};
    return inside;
}

/// Those of the `chosen` cells that equal the cell `distance` before them.
FUNCTION Bits equal_ones(PackedMask packed, wide word, Bits chosen, wide distance) {
    uint equal[WORD_LANES];
    NO_UNROLL for (int k = 0; k < WORD_LANES; ++k) {
        equal[k] = 0;
        for (uint rest = LANE(chosen, k); rest != 0; rest &= rest - 1) {
            const wide cell = (word + k) * WORD_BITS + lowest_one(rest);
            const bool same = equal_cells(packed.grid, packed.cells, cell, cell - distance);
            equal[k] |= lowest_bit(rest) & (0U - same);
        }
    }
    return bits_of(equal);
}

/// The row that lies `distance` cells before the `chosen` ones of the words from `word` on. With
/// `slanted`, cells also touch those to the left and right.
FUNCTION Row row_at(PackedMask packed, wide word, MaskWords own, Inside inside, wide distance,
                    Bits chosen, bool slanted) {
    const wide place = word * WORD_BITS - distance;
    const wide first = place >> 5;
    const int shift = (int)(place & (WORD_BITS - 1));
    const MaskWords low = words_from(packed, first);
    const MaskWords high = words_from(packed, first + 1);
    const Bits filled = shifted_down(low.filled, high.filled, shift);
    const Bits starts = shifted_down(low.starts, high.starts, shift);
    const Bits next_starts = shifted_down(starts, high.starts >> shift, 1);
    const Bits openings = slanted ? own.starts : own.starts | starts;
    const Bits none = own.starts & 0U;

    Row row = {none, chosen & filled, none, starts, none, none, 0};
    if (first >= 0)
        row.before = packed.before[first] + count_ones(LANE(low.starts, 0) & bits_below(shift));
    if (slanted) {
        const Bits earlier =
            shift > 0 ? low.filled >> (shift - 1) : words_from(packed, first - 1).filled >> 31;
        row.left = chosen & inside.after_first_x & (filled << 1 | (earlier & 1));
        row.right = chosen & inside.before_last_x & shifted_down(filled, high.filled >> shift, 1);
    }
    if (packed.grid.width != 0) {
        row.level = equal_ones(packed, word, row.level & openings, distance);
        if (slanted) {
            row.left = equal_ones(packed, word, row.left & openings & ~row.level, distance + 1);
            row.right = equal_ones(packed, word, row.right & next_starts, distance - 1);
        }
    }
    row.near = openings & (row.left | row.level);
    row.ahead = next_starts & row.right;
    return row;
}

/// The cells whose `near` contact is with the run before the row's run at x.
FUNCTION Bits with_run_before(Row row) { return ~row.level & row.starts; }

/// `row` without the contacts of which both cells touch a cell of `third`.
FUNCTION Row without_implied(Row row, Row third) {
    row.near &= ~(third.left | third.level | (third.right & row.level));
    row.ahead &= ~(third.level | third.right);
    return row;
}

/// Fills the first `rows` of the contacts of the words from `word` on, which lies at `place`.
/// `rows` is FACE_ROWS or ALL_ROWS, here and below. It is a constant, so that loops unroll.
/// With several lanes it may return false, if the row BELOW has all the contacts that are needed.
FUNCTION bool find_contacts(int rows, PackedMask packed, wide word, WordPlace* place,
                            Contacts* contacts) {
    const MaskGrid grid = packed.grid;
    const MaskWords own = words_from(packed, word);
    const Inside inside = inside_from(grid, place);
    const wide plane = grid.nx * grid.ny;
    const Bits after_first = own.filled & inside.after_first_y;
    const Bits before_last = own.filled & inside.before_last_y;
    const bool slanted = rows == ALL_ROWS;
    const bool corners = grid.reach == 3;

    Row* row = contacts->rows;
    row[BELOW] = row_at(packed, word, own, inside, plane, own.filled, slanted);
    if (WORD_LANES > 1 && slanted && corners && grid.width == 0 &&
        are_none(own.filled & ~row[BELOW].level)) {
        return false;
    }
    row[BEHIND] = row_at(packed, word, own, inside, grid.nx, after_first, slanted);
    if (!slanted) return true;
    if (corners) row[BEHIND] = without_implied(row[BEHIND], row[BELOW]);
    row[BELOW_BEHIND] = row_at(packed, word, own, inside, plane + grid.nx, after_first, corners);
    row[BELOW_BEHIND] =
        without_implied(without_implied(row[BELOW_BEHIND], row[BELOW]), row[BEHIND]);
    row[BELOW_BEYOND] = row_at(packed, word, own, inside, plane - grid.nx, before_last, corners);
    row[BELOW_BEYOND] = without_implied(row[BELOW_BEYOND], row[BELOW]);
    return true;
}

#endif
