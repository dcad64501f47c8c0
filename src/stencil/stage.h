#pragma once

#include <memory>
#include <utility>

#include "device/kernel.h"
#include "stencil/ghosts.h"
#include "stencil/scheme.h"
#include "stencil/shape.h"

namespace whorl::stencil {

/// The kernel of kernels/stage.h, compiled with one model in one shape.
template <class Model>
class Stage {
public:
    /// `defines` are the model's own.
    Stage(device::Device& device, const device::Module& module, const Load& load,
          const Shape& wanted, const Spacing& spacing, std::map<std::string, int> defines)
        : shape_(shape_for(device.properties(), load, wanted)),
          scales_(scales_for(spacing)),
          kernel_(*device.build(module, with(options_for(load, shape_), std::move(defines))),
                  "advance_stage"),
          bricks_(bricks_for(device.properties(), load, shape_, kernel_.resident_groups())) {}

    /// Each leaves its own maxima.
    [[nodiscard]] int groups() const {
        int count = 0;
        for (const Bricks& bricks : bricks_) count += bricks.count;
        return count;
    }
    [[nodiscard]] device::Usage usage() const { return kernel_.usage(); }

    /// `to` holds the previous stage's input, and then the result. The ghosts of `from` are filled,
    /// but for those that `arriving` is yet to bring.
    void operator()(const StageWeights& weights, const Model& model,
                    const device::Buffer<Storage>& table, const device::Buffer<StepClock>& clock,
                    grid::Volume& from, grid::Volume& to, device::Buffer<double>& maxima,
                    Ghosts* arriving = nullptr) const {
        int launched = 0;
        for (const Bricks& bricks : bricks_) {
            kernel_(bricks.count, from.layout(), bricks, scales_, weights, model, table, clock,
                    from.buffer(), to.buffer(), launched, maxima);
            launched += bricks.count;
            if (arriving) arriving->finish();
        }
    }

private:
    static device::BuildOptions with(device::BuildOptions options,
                                     std::map<std::string, int> defines) {
        options.defines.merge(defines);
        return options;
    }

    Shape shape_;
    Scales scales_;
    device::Kernel<VolumeLayout, Bricks, Scales, StageWeights, Model, const Storage*,
                   const StepClock*, const Storage*, Storage*, int, double*>
        kernel_;
    std::vector<Bricks> bricks_;
};

}  // namespace whorl::stencil
