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

/// At their strands' ends the items of a group mostly hold the same few pieces. Neighbours join
/// theirs in a tree, so that a large piece's words are not fought over. Returns the label that is
/// left.
FUNCTION uint pool_pieces(uint held, uwide* own, LOCAL uint* labels, LOCAL uwide* words) {
    for (int apart = 1; apart < GROUP_SIZE; apart *= 2) {
        const int other = item_id() ^ apart;
        const bool takes_part = item_id() % apart == 0 && other < GROUP_SIZE;
        sync_group();
        labels[item_id()] = held;
        if (takes_part && other < item_id()) {
            UNROLL for (int n = 0; n < PIECE_WORDS; ++n) words[n * GROUP_SIZE + item_id()] = own[n];
        }
        sync_group();
        if (!takes_part || labels[greatest(other, item_id())] == 0) continue;
        const uint lower = labels[least(other, item_id())];
        if (lower != 0 && lower != labels[greatest(other, item_id())]) continue;
        held = other < item_id() ? 0 : labels[other];
        UNROLL for (int n = 0; n < PIECE_WORDS; ++n) {
            if (held != 0 && n < PIECE_PEAK) own[n] += words[n * GROUP_SIZE + other];
            if (held != 0 && n >= PIECE_PEAK) raise_word(own + n, words[n * GROUP_SIZE + other]);
        }
    }
    return held;
}

/// With a `scale` of 0 it reads no weights. The peaks are multiplied by `sense`.
KERNEL void measure_pieces(Strands strands, GLOBAL const uint* labels, GLOBAL const void* values,
                           Picks weights, double scale, Picks peaks, double sense,
                           GLOBAL uwide* pieces) {
    GROUP_ARRAY(uint, held_labels, GROUP_SIZE);
    GROUP_ARRAY(uwide, held_words, PIECE_WORDS * GROUP_SIZE);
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
    hand_in_piece(pieces, pool_pieces(held, own, held_labels, held_words), own);
}

FUNCTION bool claims(GLOBAL uint* word, uint value) {
    uint seen = glance(word);
    if (seen == 0) seen = compare_and_swap(word, 0U, value);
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
