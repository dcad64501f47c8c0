// The macros that modules.cpp writes before a stage. The values here serve tools that read the
// kernels alone.
#ifndef WHORL_EQUATIONS_KERNELS_WRITTEN_H
#define WHORL_EQUATIONS_KERNELS_WRITTEN_H

// clang-format off
#ifndef FIELD_COUNT
#define FIELD_COUNT 10
#define HALF_ORDER 3
#define CONSTANT_COUNT 4
#define ASSIGNS 0
/// A bit for each of MHD's that its switches leave out.
#define ABSENT_FIELDS 0
/// For each field a bit for each entry, and then one for whether it changes.
#define FIELD_BITS {1}
/// Statements of expr/code.h.
#define RATES RESULT(0, ENTRY(0, VALUE) * CONSTANT(3) + TAP(0, 1, 0, 0));
#define LIMIT RESULT(0, TIME + CELL(0));
#endif
// clang-format on

#endif
