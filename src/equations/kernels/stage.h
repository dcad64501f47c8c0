// The module of a stage of a case, or of a pass for its auxiliary fields. The order of these
// matters.
// clang-format off
#include "equations/kernels/written.h"
#define REACH HALF_ORDER
#include "stencil/kernels/prelude.h"
#include "equations/kernels/model.h"
#include "stencil/kernels/stage.h"
// clang-format on

#if LANES > 1
#include "device/cpu/entry.h"
EXPORT_KERNEL(advance_stage)  // NOLINT(misc-definitions-in-headers): this file is a module
#endif
