#include "stencil/stage.h"

namespace whorl::stencil {
namespace {

std::shared_ptr<device::Program> build_stage(device::Device& device, const StageModule& module,
                                             const Load& load, const Shape& shape) {
    device::BuildOptions options = options_for(load, shape);
    options.defines.insert(module.defines.begin(), module.defines.end());
    return device.build(*module.module, options);
}

}  // namespace

Stage::Stage(device::Device& device, const StageModule& module, const Load& load,
             const Shape& wanted, const Spacing& spacing)
    : shape_(shape_for(device.properties(), load, wanted)),
      scales_(scales_for(load.order, spacing)),
      measures_(module.measures),
      kernel_(*build_stage(device, module, load, shape_), "advance_stage", *module.signature),
      bricks_(bricks_for(device.properties(), load, shape_, kernel_.resident_groups())) {}

int Stage::groups() const {
    int count = 0;
    for (const Bricks& bricks : bricks_) count += bricks.count;
    return count;
}

void Stage::operator()(const StageWeights& weights, const ModelArguments& arguments,
                       const device::Buffer<StepClock>& clock, const grid::Volume& from,
                       grid::Volume& to, device::Buffer<double>& maxima, Ghosts* arriving) const {
    int launched = 0;
    for (const Bricks& bricks : bricks_) {
        kernel_(bricks.count, from.layout(), bricks, scales_, weights, arguments.model,
                arguments.table, clock, from.buffer(), to.buffer(), launched, maxima);
        launched += bricks.count;
        if (arriving) arriving->finish();
    }
}

}  // namespace whorl::stencil
