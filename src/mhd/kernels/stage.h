// The module of the Runge-Kutta stage. The order of these matters.
// clang-format off
#include "stencil/kernels/prelude.h"
#include "mhd/kernels/model.h"
#include "stencil/kernels/stage.h"
// clang-format on
