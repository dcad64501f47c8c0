// The module of a stage of MHD with more fields and terms. The order of these matters.
// clang-format off
#include "equations/kernels/written.h"
#include "stencil/kernels/prelude.h"
#include "equations/kernels/model_with_mhd.h"
#include "stencil/kernels/stage.h"
// clang-format on

#if LANES > 1
#include "device/cpu/entry.h"
EXPORT_KERNEL(advance_stage)
#endif
