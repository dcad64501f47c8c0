// The kernels that label a mask, in the order in which they run.
// clang-format off
#include "components/kernels/mask_pack.h"
#include "components/kernels/mask_link.h"
#if !defined(WHORL_CUDA) && !defined(WHORL_OPENCL)
#include "components/kernels/mask_sweep.h"
#endif
#include "components/kernels/mask_paint.h"
// clang-format on
