// The shape of a GPU's march. The host defines all of these for its compiler; stencil/shape.h says
// what they mean. The values here serve tools that read the kernels alone.
#ifndef WHORL_STENCIL_KERNELS_SHAPE_H
#define WHORL_STENCIL_KERNELS_SHAPE_H

#include "stencil/kernels/types.h"

#ifndef TILE_WIDTH
#define TILE_WIDTH 32
#define TILE_HEIGHT 4
#define TILE_LAYERS 1
#define KEPT_VALUES 3
#define SLOT_COUNT FIELD_COUNT
#define GHOST_LAYERS REACH
#define LOOKAHEAD 2
#endif
#ifndef STRATEGY
#define STRATEGY STRATEGY_SHARED
#endif

#endif
