#pragma once

#include <map>
#include <string>
#include <typeinfo>
#include <vector>

#include "device/kernel.h"
#include "stencil/ghosts.h"
#include "stencil/scheme.h"
#include "stencil/shape.h"

namespace whorl::stencil {

template <template <class...> class Use, class Model>
using WithStageParameters = Use<VolumeLayout, Bricks, Scales, StageWeights, Model, const Storage*,
                                const StepClock*, const Storage*, Storage*, int, double*>;

/// A module that ends with kernels/stage.h.
struct StageModule {
    template <class... Parameters>
    using Function = void(Parameters...);

    /// Of one that is built in.
    template <class Model>
    static const std::type_info* signature_with() {
        return &typeid(WithStageParameters<Function, Model>);
    }

    const device::Module* module = nullptr;
    int measures = 0;  ///< its MEASURE_COUNT
    const std::type_info* signature = &typeid(void);
    std::map<std::string, int> defines{};  ///< the model's own
};

/// What a launch gives the model.
struct ModelArguments {
    device::Bytes model;
    const device::Buffer<Storage>& table;
};

/// The kernel of kernels/stage.h, compiled with one model in one shape.
class Stage {
public:
    Stage(device::Device& device, const StageModule& module, const Load& load, const Shape& wanted,
          const Spacing& spacing);

    /// Each leaves its own maxima.
    [[nodiscard]] int groups() const;
    [[nodiscard]] int measures() const { return measures_; }
    [[nodiscard]] std::size_t maxima_count() const {
        return static_cast<std::size_t>(measures_) * groups();
    }
    [[nodiscard]] device::Usage usage() const { return kernel_.usage(); }

    /// `to` holds the previous stage's input, and then the result. The ghosts of `from` are filled,
    /// but for those that `arriving` is yet to bring.
    void operator()(const StageWeights& weights, const ModelArguments& arguments,
                    const device::Buffer<StepClock>& clock, const grid::Volume& from,
                    grid::Volume& to, device::Buffer<double>& maxima,
                    Ghosts* arriving = nullptr) const;

private:
    Shape shape_;
    Scales scales_;
    int measures_;
    WithStageParameters<device::Kernel, device::Bytes> kernel_;
    std::vector<Bricks> bricks_;
};

}  // namespace whorl::stencil
