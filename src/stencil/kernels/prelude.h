// What comes before a model in a module with a stage.
#ifndef WHORL_STENCIL_KERNELS_PRELUDE_H
#define WHORL_STENCIL_KERNELS_PRELUDE_H

#include "device/dialect/dialect.h"
#include "stencil/kernels/shape.h"

#if STRATEGY != STRATEGY_CACHED
#define NEARBY LOCAL
#endif

#ifndef DIMENSIONS
#define DIMENSIONS 3
#endif
/// A grid of one or two dimensions is flat along y.
#define ROW_REACH (DIMENSIONS == 3 ? REACH : 0)

#endif
