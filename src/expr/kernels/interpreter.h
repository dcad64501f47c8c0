// Runs a formula's program at points of a grid, in double precision. It needs no compiler on a CPU,
// and only one compilation for all formulas on a GPU. There a program that has much to do may also
// be spelt out before this file, which changes no bit.
#include "expr/kernels/summary.h"
#include "grid/picks.h"

#ifndef REGISTER_COUNT
#define REGISTER_COUNT MOST_REGISTERS
#endif

/// Up to LANES points of a row.
typedef struct {
    GLOBAL const void* from;
    bool has_floats;
    wide first, step;
    int count;
    int cell[3], cell_step;
} Spot;

FUNCTION real fetch(const Spot* spot, double place) {
    const wide first = spot->first + (wide)place;
    GLOBAL const double* const doubles = (GLOBAL const double*)spot->from + first;
    GLOBAL const float* const floats = (GLOBAL const float*)spot->from + first;
    if (!spot->has_floats && spot->count == LANES && (LANES == 1 || spot->step == 1))
        return load(doubles);
    real values = splat(0);
    for (int k = 0; k < spot->count; ++k) {
        const wide at = k * spot->step;
        values = with_lane(values, k, spot->has_floats ? floats[at] : doubles[at]);
    }
    return values;
}

/// The finishing rounds of MurmurHash3, by which every bit stirs every other.
FUNCTION unsigned stirred(unsigned bits) {
    bits = (bits ^ (bits >> 16)) * 0x85EBCA6BU;
    bits = (bits ^ (bits >> 13)) * 0xC2B2AE35U;
    return bits ^ (bits >> 16);
}

FUNCTION real noise_at(const Spot* spot, real stream) {
    const unsigned odd = 0x9E3779B9U;
    unsigned row = stirred((unsigned)lane(stream, 0) + odd);
    row = stirred(stirred(row + odd * spot->cell[2]) + odd * spot->cell[1]);
    real values = splat(0);
    for (int k = 0; k < spot->count; ++k) {
        const unsigned bits = stirred(row ^ stirred(odd + spot->cell[0] + k * spot->cell_step));
        values = with_lane(values, k, (bits + 0.5) * 0x1p-31 - 1);
    }
    return values;
}

FUNCTION real plus_difference(const Spot* spot, real sum, double weight, double place,
                              double other_place) {
    return fma(splat(weight), fetch(spot, place) - fetch(spot, other_place), sum);
}

FUNCTION real cell_along(const Spot* spot, int axis) {
    if (axis == 0) return (double)spot->cell[0] + (double)spot->cell_step * lane_numbers();
    return splat((double)(axis == 1 ? spot->cell[1] : spot->cell[2]));
}

/// `sum` is that of an entry's differences.
FUNCTION void execute(const Spot* spot, Instruction order, real sum, real* registers) {
    real* const result = registers + order.result;
    switch (order.operation) {
        case OP_LITERAL: *result = splat(order.number); break;
        case OP_CELL: *result = cell_along(spot, order.count); break;
        case OP_NOISE: *result = noise_at(spot, registers[order.a]); break;
        case OP_TAP: *result = fetch(spot, order.place); break;
        case OP_ENTRY: *result = sum * order.number; break;
        default:
            *result = operate(order.operation, registers[order.a], registers[order.b],
                              registers[order.c]);
    }
}

FUNCTION real run_program(const Spot* spot, GLOBAL const Instruction* program, int length,
                          real* registers) {
#ifdef SPELT_PROGRAM
// See `spelt_out` in program.h.
#define TERM(weight, place, other_place) \
    sum = plus_difference(spot, sum, weight, place, other_place);
#define ORDER(n, operation, result, a, b, c, count, place)                   \
    {                                                                        \
        const Instruction order = {                                          \
            operation, result, a, b, c, count, program[n].number, place, 0}; \
        execute(spot, order, sum, registers);                                \
        sum = splat(0);                                                      \
    }
    real sum = splat(0);
    SPELT_PROGRAM
#else
    for (GLOBAL const Instruction* at = program; at < program + length; ++at) {
        const Instruction order = *at;
        real sum = splat(0);
        for (int n = 0; order.operation == OP_ENTRY && n < order.count; ++n) {
            ++at;
            sum = plus_difference(spot, sum, at->number, at->place, at->other_place);
        }
        execute(spot, order, sum, registers);
    }
#endif
    return registers[0];
}

FUNCTION void deliver(int ending, real values, int count, GLOBAL void* to, wide place,
                      OrderlessSum* sum) {
    if (ending == TO_DOUBLES && count == LANES) {
        store((GLOBAL double*)to + place, values);
        return;
    }
    for (int n = 0; n < count; ++n) {
        const double value = lane(values, n);
        if (ending == TO_DOUBLES) ((GLOBAL double*)to)[place + n] = value;
        if (ending == TO_FLOATS) ((GLOBAL float*)to)[place + n] = (float)value;
        if (ending == TO_BYTES) ((GLOBAL unsigned char*)to)[place + n] = value != 0 ? 1 : 0;
        if (ending == TO_SUM) add_term(sum, value);
    }
}

FUNCTION wide place_in(const Picks* picks, int i, int j, int k) {
    return (wide)picks->first + i * (wide)picks->steps[0] + j * (wide)picks->steps[1] +
           k * (wide)picks->steps[2];
}

/// `read` has the places in `from` to which the instructions add theirs. Each group leaves a
/// summary, if that is the ending.
KERNEL void interpret(Errand errand, Picks read, Picks written, GLOBAL const Instruction* program,
                      GLOBAL const void* from, GLOBAL const void* to, GLOBAL Summary* summaries) {
    GROUP_ARRAY(Summary, scratch, GROUP_SIZE);
#ifdef SPELT_PROGRAM
    errand.ending = ENDING;
    errand.reads_floats = READS_FLOATS;
#endif
    real registers[REGISTER_COUNT];
    registers[0] = splat(0);
    Summary summary = empty_summary();
    real low = infinite();
    real high = -infinite();
    const int per_row = (read.counts[0] + errand.piece_width - 1) / errand.piece_width;
    const int pieces = per_row * read.counts[1] * read.counts[2];
    const int share = (pieces + group_count() - 1) / group_count();
    for (int piece = group_id() * share; piece < least(pieces, (group_id() + 1) * share); ++piece) {
        const int j = piece / per_row % read.counts[1];
        const int k = piece / per_row / read.counts[1];
        const int begin = piece % per_row * errand.piece_width;
        const int end = least(begin + errand.piece_width, read.counts[0]);
        for (int i = begin + item_id() * LANES; i < end; i += GROUP_SIZE * LANES) {
            const Spot spot = {from,
                               errand.reads_floats != 0,
                               place_in(&read, i, j, k),
                               (wide)read.steps[0],
                               least(end - i, LANES),
                               {errand.first_cell[0] + i * errand.cell_steps[0],
                                errand.first_cell[1] + j * errand.cell_steps[1],
                                errand.first_cell[2] + k * errand.cell_steps[2]},
                               errand.cell_steps[0]};
            const real values = run_program(&spot, program, errand.length, registers);
            if (errand.ending == TO_EXTREMES) {
                low = lanes_below(spot.count) ? do_OP_MIN(values, low, low) : low;
                high = lanes_below(spot.count) ? do_OP_MAX(values, high, high) : high;
            } else {
                deliver(errand.ending, values, spot.count, (GLOBAL void*)to,
                        place_in(&written, i, j, k), &summary.sum);
            }
        }
    }
    if (errand.ending < TO_SUM) return;
    for (int n = 0; n < LANES; ++n) widen_summary(&summary, lane(low, n), lane(high, n));
    FOLD_OVER_GROUP(summary, scratch, merged_summaries)
    if (item_id() == 0) summaries[group_id()] = summary;
}
