// The operations of formulas, and the interpreter's instructions. For host and kernels alike.
#ifndef WHORL_EXPR_KERNELS_TYPES_H
#define WHORL_EXPR_KERNELS_TYPES_H

#include "device/orderless.h"

/// Each with its formula in the dialect, of the operands a, b and c. A truth is 1 or 0. The weak
/// ones give 0 for a pole, so that the chain rule makes no NaN where a root or a power has its
/// foot.
// clang-format off
#define EACH_OPERATION(DO)                            \
    DO(OP_NEGATE, -a)                                 \
    DO(OP_ADD, a + b)                                 \
    DO(OP_SUBTRACT, a - b)                            \
    DO(OP_MULTIPLY, a * b)                            \
    DO(OP_DIVIDE, a / b)                              \
    DO(OP_POWER, power_of(a, b))                      \
    DO(OP_WEAK_POWER, (a == 0) & (b < 0) ? splat(0) : power_of(a, b)) \
    DO(OP_WEAK_INVERSE, a == 0 ? splat(0) : 1 / a)    \
    DO(OP_SQRT, square_root(a))                       \
    DO(OP_EXP, unbounded_exponential(a))              \
    DO(OP_LOG, logarithm(a))                          \
    DO(OP_SIN, turned_sine(a, 0))                     \
    DO(OP_COS, turned_sine(a, 1))                     \
    DO(OP_ATAN2, angle_of(a, b))                      \
    DO(OP_SINH, hyperbolic_sine(a))                   \
    DO(OP_COSH, hyperbolic_cosine(a))                 \
    DO(OP_TANH, hyperbolic_tangent(a))                \
    DO(OP_ABS, fabs(a))                               \
    DO(OP_MIN, ((a < b) | (a != a)) ? a : b)          \
    DO(OP_MAX, ((a > b) | (a != a)) ? a : b)          \
    DO(OP_IF, a != 0 ? b : c)                         \
    DO(OP_FLOOR, floor_of(a))                         \
    DO(OP_LESS, truth(a < b))                         \
    DO(OP_AT_MOST, truth(a <= b))                     \
    DO(OP_EQUAL, truth(a == b))
// clang-format on

#define AS_ENUMERATOR(name, formula) name,
typedef enum {
    /// Those from OP_ABS on have kinks, those from OP_IF on jumps, and those after it are level
    /// between.
    EACH_OPERATION(AS_ENUMERATOR) OP_LITERAL,
    OP_PARAMETER,
    OP_TIME,
    OP_SUM,  ///< this and the next two are over all cells
    OP_LEAST,
    OP_GREATEST,
    OP_CELL,   ///< its number along an axis
    OP_NOISE,  ///< from -1 to 1; `a` picks the stream
    OP_ENTRY,  ///< of a field, as in grid/weights.h
    OP_TAP     ///< a field's value in a cell nearby
} Operation;
#undef AS_ENUMERATOR

/// It reads and writes registers. Places are counted in numbers, as in Picks.
///
///     OP_LITERAL   `number`
///     OP_CELL      along the axis `count`
///     OP_TAP       what lies at `place`
///     OP_ENTRY     `number` times the sum of the next `count` instructions, which each stand for
///                  number * (what lies at `place` - what lies at `other_place`)
typedef struct {
    int operation, result, a, b, c, count;
    double number, place, other_place;
} Instruction;

/// The most that a program may have.
enum { MOST_REGISTERS = 512 };

/// What becomes of a program's values.
enum { TO_DOUBLES, TO_FLOATS, TO_BYTES, TO_SUM, TO_EXTREMES };

typedef struct {
    int first_cell[3], cell_steps[3];  // NOLINT(modernize-avoid-c-arrays): OpenCL C reads this
    int length;                        ///< of the program, whose result is in register 0
    int reads_floats, ending;
    int piece_width;  ///< the points of a row that a group takes at once
} Errand;

/// A NaN takes the place of either extreme.
typedef struct {
    OrderlessSum sum;
    double least, greatest;
} Summary;

#endif
