// The shapes of a stage as the tuner sees them, and a bench on which to try them.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "stencil/stage.h"
#include "tune/scratch.h"
#include "tune/tunable.h"

namespace whorl::stencil {

Shape shape_of(const Configuration& configuration);

/// A model with values that keep it finite on this noise, with unit spacing.
struct TrialModel {
    std::vector<std::byte> model;
    std::shared_ptr<const device::Buffer<Storage>> table;
    double dt = 0.01;
    tune::Span noise{-0.1, 0.1};
};

/// A trial is a step's three stages.
tune::Tunable tunable_stage(device::Device& device, std::string name, std::string variant,
                            const StageModule& module, const Load& load,
                            std::function<TrialModel(const grid::Points&)> model_for);

}  // namespace whorl::stencil
