// The kernels that label a mask, in the order in which they run.
// clang-format off
#include "components/kernels/mask_pack.h"
#include "components/kernels/mask_link.h"
#include "components/kernels/mask_wrap.h"
#include "components/kernels/mask_paint.h"
#include "components/kernels/mask_sizes.h"
// clang-format on
