// Every kernel compiles for an H200, and the fused step keeps to its registers there.
#include "support/nvrtc.h"

#include <gmock/gmock.h>

#include <string>

#include "grid/halo.h"
#include "grid/sampler.h"
#include "hydro/fused_tiles.h"
#include "hydro/modules.h"

namespace whorl::hydro {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;
using whorl::test::Nvrtc;

device::Properties h200() {
    device::Properties properties;
    properties.backend = device::Backend::cuda;
    properties.largest_group = 1024;
    properties.group_memory = std::size_t{48} * 1024;
    return properties;
}

TEST_F(Nvrtc, CompilesThePlainKernels) {
    EXPECT_THAT(device::cuda::compile(kernels::hydro_common, {}, hopper).log,
                HasSubstr("close_step"));
    EXPECT_THAT(device::cuda::compile(kernels::hydro_classic, {}, hopper).log,
                HasSubstr("pdv_predict"));
    EXPECT_THAT(device::cuda::compile(kernels::grid_sample, {}, hopper).log,
                HasSubstr("sample_field"));
    EXPECT_THAT(device::cuda::compile(kernels::grid_halo, {}, hopper).log, HasSubstr("move_halo"));
}

// A window that fell out of the registers would show as kilobytes of stack.
TEST_F(Nvrtc, KeepsTheFusedStepInRegisters) {
    const TileShape shape = shape_for(h200(), {});
    for (const std::string& log :
         {device::cuda::compile(kernels::hydro_march, march_options(shape), hopper).log,
          device::cuda::compile(kernels::hydro_frame, frame_options(shape, h200()), hopper).log}) {
        EXPECT_THAT(log, HasSubstr("bytes stack frame"));
        EXPECT_THAT(log, Not(ContainsRegex("[0-9]{3} bytes stack frame")));
    }
}

}  // namespace
}  // namespace whorl::hydro
