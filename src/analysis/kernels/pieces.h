// A piece is a component of a rank's block, without its periodic faces. Its label counts from 1.
#ifndef WHORL_ANALYSIS_KERNELS_PIECES_H
#define WHORL_ANALYSIS_KERNELS_PIECES_H

#include "analysis/kernels/strands.h"

/// They rise with the number.
FUNCTION uwide ordered_bits(double number) {
    union {
        double number;
        uwide bits;
    } both;
    both.number = number;
    const uwide sign = (uwide)1 << 63;
    return both.bits >= sign ? ~both.bits : both.bits | sign;
}

FUNCTION void raise_word(uwide* word, uwide value) { *word = value > *word ? value : *word; }

FUNCTION void hand_in_piece(GLOBAL uwide* pieces, uint label, uwide* own) {
    if (label == 0) return;
    GLOBAL uwide* const words = pieces + (wide)(label - 1) * PIECE_WORDS;
    hand_in_sums(words, own, PIECE_PEAK);
    UNROLL for (int n = PIECE_PEAK; n < PIECE_WORDS; ++n) {
        raise_wide(words + n, own[n]);
        own[n] = 0;
    }
}

/// With a `scale` of 0 it reads no weights. The peaks are multiplied by `sense`.
KERNEL void measure_pieces(Strands strands, GLOBAL const uint* labels, GLOBAL const void* values,
                           Picks weights, double scale, Picks peaks, double sense,
                           GLOBAL uwide* pieces) {
    GLOBAL const double* const numbers = (GLOBAL const double*)values;
    uwide own[PIECE_WORDS] = {0};
    uint held = 0;
    FOR_EACH_STRAND(number, strands) {
        FOR_EACH_BEAD(bead, strands, number) {
            const uint label = labels[packed_place(&strands, bead)];
            if (label == 0) continue;
            if (label != held) hand_in_piece(pieces, held, own);
            held = label;
            ++own[PIECE_SIZE];
            if (scale != 0)
                add_to_limbs(own + PIECE_MASS, scale * numbers[place_among(&weights, bead)]);
            raise_word(own + PIECE_PEAK, ordered_bits(sense * numbers[place_among(&peaks, bead)]));
            raise_word(own + PIECE_FIRST, ~(uwide)packed_place(&strands, bead));
            UNROLL for (int axis = 0; axis < 3; ++axis) {
                own[PIECE_SUMS + axis] += bead.at[axis];
                raise_word(own + PIECE_LOW + axis, ~(uwide)bead.at[axis]);
                raise_word(own + PIECE_HIGH + axis, bead.at[axis]);
            }
        }
    }
    hand_in_piece(pieces, held, own);
}

FUNCTION bool claims(GLOBAL uint* word, uint value) {
    const uint seen = compare_and_swap(word, 0U, value);
    return seen == 0 || seen == value;
}

/// `table` has 2^bits places, and then one whose `cells` tell that it was too full.
FUNCTION void hand_in_overlap(GLOBAL SharedCells* table, int bits, SharedCells own) {
    if (own.cells == 0) return;
    const uint hash = (own.piece * 0x9E3779B1U ^ own.identity) * 0x85EBCA6BU >> (32 - bits);
    for (uint tries = 0; tries < 64; ++tries) {
        GLOBAL SharedCells* const place = table + ((hash + tries) & ((1U << bits) - 1));
        if (!claims(&place->piece, own.piece) || !claims(&place->identity, own.identity)) continue;
        fetch_add(&place->cells, own.cells);
        return;
    }
    fetch_or(&table[1U << bits].cells, 1U);
}

KERNEL void count_overlaps(Strands strands, GLOBAL const uint* labels,
                           GLOBAL const uint* identities, int bits, GLOBAL SharedCells* table) {
    SharedCells own = {0, 0, 0};
    FOR_EACH_STRAND(number, strands) {
        FOR_EACH_BEAD(bead, strands, number) {
            const wide place = packed_place(&strands, bead);
            const SharedCells here = {labels[place], identities[place], 0};
            if (here.piece == 0 || here.identity == 0) continue;
            if (here.piece != own.piece || here.identity != own.identity) {
                hand_in_overlap(table, bits, own);
                own = here;
            }
            ++own.cells;
        }
    }
    hand_in_overlap(table, bits, own);
}

/// The strands are those of the plane.
KERNEL void pick_plane(Strands strands, Picks plane, GLOBAL const uint* labels,
                       GLOBAL uint* picked) {
    FOR_EACH_STRAND(number, strands) {
        FOR_EACH_BEAD(bead, strands, number)
        picked[packed_place(&strands, bead)] = labels[place_among(&plane, bead)];
    }
}

/// `by_label` begins with the background's 0.
KERNEL void paint_identities(Strands strands, GLOBAL const uint* labels,
                             GLOBAL const uint* by_label, GLOBAL uint* identities) {
    FOR_EACH_STRAND(number, strands) {
        FOR_EACH_BEAD(bead, strands, number) {
            const wide place = packed_place(&strands, bead);
            identities[place] = by_label[labels[place]];
        }
    }
}

#endif
