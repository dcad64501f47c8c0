#ifndef WHORL_EXPR_KERNELS_OPERATIONS_H
#define WHORL_EXPR_KERNELS_OPERATIONS_H

#include "expr/kernels/elementary.h"
#include "expr/kernels/types.h"

// Each is a function, such as do_OP_ADD, so that a compiler looks only at those that are used.
#define AS_FUNCTION(name, formula)                    \
    FUNCTION real do_##name(real a, real b, real c) { \
        (void)b, (void)c;                             \
        return formula;                               \
    }
EACH_OPERATION(AS_FUNCTION)
#undef AS_FUNCTION

FUNCTION real operate(int operation, real a, real b, real c) {
#define AS_CASE(name, formula) \
    case name: return do_##name(a, b, c);
    switch (operation) {
        EACH_OPERATION(AS_CASE)
        default: return a;
    }
#undef AS_CASE
}

#endif
