// The whole time step in one pass: no array of forces, and no grain writes to another.
#include "grains/kernels/update.h"

#if defined(WHORL_CUDA) || defined(WHORL_OPENCL)
#include "grains/kernels/step_gpu.h"
#else
#include "grains/kernels/step_cpu.h"
#endif

KERNEL void advance_grains(STEP_PARAMETERS) {
    GROUP_ARRAY(double, shared, SHARED_DOUBLES);
    const Arrays arrays = {STEP_ARRAYS, 0, 0, 0};
    const Errand errand = {true, 0, step.beat == 0 ? step.earlier : beats[step.beat - 1]};
    if (open_beat(&step, beats, errand.before)) step_group(&step, arrays, errand, shared);
}

/// The velocities and loads at the end of the step, which the step itself never stores.
KERNEL void inspect_grains(STEP_PARAMETERS, int report) {
    GROUP_ARRAY(double, shared, SHARED_DOUBLES);
    const Arrays arrays = {STEP_ARRAYS, 0, 0, 0};
    const Errand errand = {false, report, {0, 0, 0}};
    step_group(&step, arrays, errand, shared);
}
